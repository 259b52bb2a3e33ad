package dev.switchcheck.target;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that the harness knows of a CPU and its ABI: the table in native/arch/NAME/target.toml. A key
 * that a table leaves out is zero, false or empty.
 *
 * @param name of that folder
 * @param aliases other names that users may give, besides Debian's
 * @param triple the prefix of Debian's cross tools
 * @param debianName as dpkg names it
 * @param kernelName as {@code uname -m} prints it
 * @param qemu the program, then its options
 * @param flags given to every compilation, before the manifest's
 * @param clangLtoFlags given to a link in which Clang optimises
 * @param wordBytes the size of a pointer, an integer register and a stack slot
 * @param fixedRegisters in the order in which arch.h reads them
 * @param framePointer the callee-saved register that leads to the frame chain, if one does
 * @param entryRegister the register that must hold a called function's address, if one must
 */
public record Architecture(
    String name,
    List<String> aliases,
    String triple,
    String debianName,
    String kernelName,
    String rustTarget,
    int elfMachine,
    List<String> qemu,
    List<String> flags,
    List<String> clangLtoFlags,
    int wordBytes,
    boolean bigEndian,
    Set<Trait> traits,
    RegisterTable registers,
    List<String> fixedRegisters,
    String framePointer,
    String entryRegister,
    StackLayout stack,
    FpControl fpControl,
    Hardening hardening,
    Rules rules) {

  /** Something that only some architectures have. */
  public enum Trait {
    /** Checked when neither the manifest nor the user names an architecture. */
    @JsonProperty("usual")
    USUAL,
    /** Part of {@code --arch all} even if the manifest does not name it. */
    @JsonProperty("in-all")
    IN_ALL,
    /** AddressSanitizer starts under its QEMU. */
    @JsonProperty("address-sanitizer")
    ADDRESS_SANITIZER,
    /** Compiled code links its frames, at least with -fno-omit-frame-pointer. */
    @JsonProperty("frame-chain")
    FRAME_CHAIN,
    /** Its unwind tables hold at every instruction, and not only at calls. */
    @JsonProperty("exact-unwinding")
    EXACT_UNWINDING,
    /** SME's ZA storage, which a caller may leave for its callees to save. */
    @JsonProperty("lazy-save")
    LAZY_SAVE,
    /** The lowest bit of a function's address tells its instruction set. */
    @JsonProperty("marked-code")
    MARKED_CODE,
    /** A function may take its arguments off the stack as it returns. */
    @JsonProperty("callee-pops")
    CALLEE_POPS
  }

  /**
   * The stack, in bytes.
   *
   * @param alignment of sp at a call
   * @param entryRemainder sp modulo that at a function's first instruction
   * @param redZone below sp, which no signal overwrites
   * @param callerArea above the sp of a call, in which the callee may write
   * @param signalFrame the most that the kernel pushes for a signal
   * @param probeInterval the guard size that compilers' stack probes assume
   */
  public record StackLayout(
      int alignment,
      int entryRemainder,
      int redZone,
      int callerArea,
      int signalFrame,
      int probeInterval) {}

  /** What the ABI says, each with its source. */
  public record Rules(
      String integers,
      String floats,
      String fixed,
      String alignment,
      String fpControl,
      String belowSp,
      String frameChain) {}

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public List<Register> calleeSaved() {
    return registers.slots();
  }

  public ByteOrder byteOrder() {
    return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  /** The bits of a pointer or a stack slot. */
  public long wordMask() {
    return -1L >>> (Long.SIZE - Byte.SIZE * wordBytes);
  }

  public List<String> probeFlags() {
    Map<String, String> macros = new TreeMap<>(registers.macros());
    macros.put("SCA_CALLER_AREA", String.valueOf(stack.callerArea()));
    return macros.entrySet().stream().map(macro -> "-D" + macro).toList();
  }

  public boolean isCalled(String other) {
    return Stream.concat(Stream.of(name, debianName), aliases.stream())
        .anyMatch(other::equalsIgnoreCase);
  }

  @Override
  public String toString() {
    return name;
  }
}
