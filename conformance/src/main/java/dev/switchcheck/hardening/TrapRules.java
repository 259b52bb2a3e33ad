package dev.switchcheck.hardening;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.rules.Judge;
import java.util.function.Predicate;

/** Explains the crashes by which BTI and PAC show. */
public final class TrapRules {
  private static final int SIGILL = 4;
  private static final int SIGSEGV = 11;
  private static final long SIGNATURE_BITS = 0x007f_0000_0000_0000L;

  public static final Judge NO_LANDING_PAD =
      explaining(
          ending -> ending.code() == SIGILL,
          "under BTI, SIGILL follows a br or blr to anything but a landing pad; a ret needs none");

  /** A CPU with FPAC traps at the authentication; others spoil the address, and the jump faults. */
  public static final Judge BAD_SIGNATURE =
      explaining(
          ending ->
              ending.code() == SIGILL
                  || ending.frames().stream().limit(1).anyMatch(pc -> (pc & SIGNATURE_BITS) != 0),
          "under PAC, a return address must be signed against the sp with which it is authenticated, and authenticated before use");

  /** Linux and QEMU both report a return that does not match as SIGSEGV at the ret. */
  public static final Judge WRONG_RETURN =
      explaining(
          ending -> ending.code() == SIGSEGV,
          "under GCS, a ret must go to the address on top of the control stack, so a switch must change that stack too");

  private TrapRules() {}

  private static Judge explaining(Predicate<Ending> isTrap, String explanation) {
    return Judge.explainingDeath(
        ending -> ending.kind() == Ending.Reason.SIGNALLED && isTrap.test(ending), explanation);
  }
}
