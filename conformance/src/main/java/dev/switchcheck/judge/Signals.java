package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Values;
import java.util.Optional;

/** The rule that a signal at any instruction harms nothing. */
public final class Signals {
  /** Registers that are wrong for other reasons are left to their own checks. */
  public static final Judge NO_FRAME_IN_REGISTERS =
      Judge.each(
          Observation.Arrived.class,
          (run, seen) -> Arrivals.anyRegister(run, seen, Signals::isFromFrame));

  private Signals() {}

  private static boolean isFromFrame(long found) {
    int half = (int) Values.SIGNAL_FRAME;
    return (int) found == half || (int) (found >>> 32) == half;
  }

  /** Why a part of the run was not stepped, if that is so. */
  public static Optional<String> gap(Run run) {
    return run.all(Observation.Stepped.class)
        .filter(seen -> !seen.whole())
        .map(
            seen ->
                "a switch (%s) takes more than %d instructions, too many to step through"
                    .formatted(run.move(seen).words(), seen.instructions()))
        .findFirst();
  }
}
