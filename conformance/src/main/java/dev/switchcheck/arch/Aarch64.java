package dev.switchcheck.arch;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** AArch64 under AAPCS64. */
final class Aarch64 {
  private static final String ABI = "AAPCS64, ";

  static final Architecture TABLE =
      new Architecture(
          "aarch64",
          "arm64",
          // QEMU's default algorithm for pointer authentication is many times slower.
          List.of("-cpu", "max,pauth-impdef=on"),
          /* clangLtoFlags= */ List.of(),
          Architecture.Register.table(
              "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29", "d8 d9 d10 d11 d12 d13 d14 d15"),
          List.of("the thread pointer (tpidr_el0)"),
          /* entryMisalignment= */ 0,
          /* probeInterval= */ 65536,
          new FpControl(
              /* calleeSaved= */ false,
              0,
              // rounding (two bits), flush to zero, default NaN, alternative half precision
              List.of(22, 23, 24, 25, 26),
              List.of(new FpControl.Field("FPCR", 0, 0xffff_ffffL))),
          new Hardening(
              /* noteOrExecutableStack= */ false,
              Set.of(Hardening.Feature.BTI, Hardening.Feature.PAC),
              Optional.of(
                  new Hardening.Notes(
                      "-mbranch-protection=standard",
                      0xc0000000, // GNU_PROPERTY_AARCH64_FEATURE_1_AND
                      "BTI",
                      "bti c",
                      // bti c, bti j, bti jc, paciasp, pacibsp
                      Set.of(0xd503245f, 0xd503249f, 0xd50324df, 0xd503233f, 0xd503237f),
                      // R_AARCH64_JUMP26, _CALL26, _JUMP_SLOT
                      Set.of(282, 283, 1026)))),
          new Architecture.Rules(
              ABI + "\"General-purpose Registers\": a callee preserves all 64 bits of x19-x29.",
              ABI
                  + "\"SIMD and Floating-Point registers\": a callee preserves the low 64 bits of v8-v15.",
              "ELF thread-local storage: tpidr_el0 belongs to the thread and never changes.",
              ABI + "\"The Stack\": sp is a multiple of 16 at calls and at each access through sp.",
              ABI
                  + "\"SIMD and Floating-Point registers\": FPCR is global, so only the library can keep one coroutine's rounding mode from another.",
              ABI + "\"The Stack\": nothing below sp may be accessed; a signal may overwrite it.",
              ABI + "\"The Frame Pointer\": the chain of frame records ends with a zero link."));

  private Aarch64() {}
}
