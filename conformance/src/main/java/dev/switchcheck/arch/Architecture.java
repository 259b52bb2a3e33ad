package dev.switchcheck.arch;

import java.util.List;
import java.util.stream.Stream;

/**
 * All that the harness knows of a CPU and its ABI.
 *
 * @param name as {@code uname -m} prints it
 * @param debianName as dpkg and Docker name it
 * @param qemuOptions given to QEMU before the program
 * @param clangLtoFlags given to a link in which Clang optimises
 * @param calleeSaved in the order in which probe.S loads and stores them
 * @param fixedRegisters in the order in which probe.S stores them
 * @param entryMisalignment sp modulo 16 at a function's first instruction
 * @param probeInterval the guard size that compilers' stack probes assume
 */
public record Architecture(
    String name,
    String debianName,
    List<String> qemuOptions,
    List<String> clangLtoFlags,
    List<Register> calleeSaved,
    List<String> fixedRegisters,
    int entryMisalignment,
    int probeInterval,
    FpControl fpControl,
    Hardening hardening,
    Rules rules) {

  /** A callee-saved register. */
  public record Register(String name, boolean floating) {
    static List<Register> table(String integers, String floats) {
      return Stream.concat(named(integers, false), named(floats, true)).toList();
    }

    private static Stream<Register> named(String names, boolean floating) {
      return Stream.of(names.split(" "))
          .filter(name -> !name.isEmpty())
          .map(name -> new Register(name, floating));
    }
  }

  /** What the ABI says, each with its source. */
  public record Rules(
      String integers,
      String floats,
      String fixed,
      String alignment,
      String fpControl,
      String belowSp,
      String frameChain) {}

  public String triple() {
    return name + "-linux-gnu";
  }

  public boolean isCalled(String other) {
    return name.equalsIgnoreCase(other) || debianName.equalsIgnoreCase(other);
  }

  @Override
  public String toString() {
    return name;
  }
}
