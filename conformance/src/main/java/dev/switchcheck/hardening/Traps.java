package dev.switchcheck.hardening;

import dev.switchcheck.judge.Finding;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.supervisor.Ending;
import java.util.function.Predicate;

/** Explains the crashes by which BTI and PAC show. */
public final class Traps {
  private static final int SIGILL = 4;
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

  private Traps() {}

  private static Judge explaining(Predicate<Ending> isTrap, String explanation) {
    return (run, derailment) ->
        derailment
            .filter(finding -> finding.cause() == Finding.Cause.DEATH)
            .filter(
                death -> run.ending().kind() == Ending.Kind.SIGNALLED && isTrap.test(run.ending()))
            .map(death -> death.withDetail(explanation));
  }
}
