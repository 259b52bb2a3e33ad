package dev.switchcheck.arch;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** x86-64 under the System V ABI. */
final class X86 {
  private static final String ABI = "System V AMD64 ABI, ";

  static final Architecture TABLE =
      new Architecture(
          "x86_64",
          "amd64",
          /* qemuOptions= */ List.of(),
          /* clangLtoFlags= */ List.of(),
          Architecture.Register.table("rbx rbp r12 r13 r14 r15", ""),
          List.of("the direction flag", "the thread pointer (fs)"),
          /* entryMisalignment= */ 8,
          /* probeInterval= */ 4096,
          new FpControl(
              /* calleeSaved= */ true,
              0x033f_0000_1f80L,
              // SSE rounding, x87 rounding, flush to zero, denormals (two bits), x87 precision
              List.of(13, 14, 42, 43, 15, 6, 8, 40),
              List.of(
                  new FpControl.Field("MXCSR", 0, 0xffff),
                  new FpControl.Field("the x87 control word", 32, 0xffff))),
          new Hardening(
              /* noteOrExecutableStack= */ true,
              Set.of(Hardening.Feature.CET),
              Optional.of(
                  new Hardening.Notes(
                      "-fcf-protection=full",
                      0xc0000002, // GNU_PROPERTY_X86_FEATURE_1_AND
                      "IBT",
                      "endbr64",
                      Set.of(0xfa1e0ff3),
                      Set.of(4, 7)))), // R_X86_64_PLT32, _JUMP_SLOT
          new Architecture.Rules(
              ABI + "\"Registers\": a callee preserves rbx, rbp and r12-r15.",
              ABI + "\"Registers\": no xmm register is callee-saved.",
              ABI
                  + "\"Registers\": the direction flag is clear at entry and return; fs is the thread's.",
              ABI + "\"The Stack Frame\": rsp + 8 is a multiple of 16 at a function's entry.",
              ABI
                  + "\"Registers\": a callee preserves MXCSR's control bits and the x87 control word.",
              ABI + "\"The Stack Frame\": a signal may overwrite all below the 128-byte red zone.",
              ABI + "\"Initial Stack and Register State\": rbp is zero in the deepest frame."));

  private X86() {}
}
