package dev.switchcheck.arch;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** RISC-V 64 under the LP64D calling convention. */
final class Riscv64 {
  private static final String ABI = "RISC-V ELF psABI, ";

  static final Architecture TABLE =
      new Architecture(
          "riscv64",
          "riscv64",
          /* qemuOptions= */ List.of(),
          // Clang 14 forgets the ABI and the extensions by then, and makes soft-float code.
          List.of("-Wl,-plugin-opt=-target-abi=lp64d,-plugin-opt=-mattr=+d"),
          Architecture.Register.table(
              "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11",
              "fs0 fs1 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11"),
          List.of("the global pointer (gp)", "the thread pointer (tp)"),
          /* entryMisalignment= */ 0,
          /* probeInterval= */ 4096,
          new FpControl(
              /* calleeSaved= */ false,
              0,
              // With its third bit, frm could take a reserved value, and arithmetic would trap.
              List.of(0, 1),
              List.of(new FpControl.Field("frm", 0, 0x7))),
          new Hardening(/* noteOrExecutableStack= */ false, Set.of(), Optional.empty()),
          new Architecture.Rules(
              ABI + "\"Integer Register Convention\": a callee preserves s0-s11.",
              ABI + "\"Floating-point Register Convention\": a callee preserves fs0-fs11.",
              ABI
                  + "\"Integer Register Convention\": procedures leave gp and tp alone, because signal handlers may rely on them.",
              ABI
                  + "\"Integer Calling Convention\": sp is a multiple of 16 at entry and throughout a procedure.",
              ABI
                  + "\"Floating-point Register Convention\": fcsr is per thread, so only the library can keep one coroutine's rounding mode from another.",
              ABI
                  + "\"Integer Calling Convention\": data below sp need not persist; a signal may overwrite it.",
              ABI
                  + "\"Frame Pointer Convention\": the chain of frame records ends with a zero link."));

  private Riscv64() {}
}
