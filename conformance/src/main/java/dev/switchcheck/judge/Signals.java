package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Values;
import dev.switchcheck.problem.Problem;
import java.util.Optional;

/** The rule that a signal at any instruction harms nothing. */
public final class Signals {
  /** Registers that are wrong for other reasons are left to their own checks. */
  public static final Judge NO_FRAME_IN_REGISTERS =
      Judge.each(
          Observation.Arrived.class,
          (run, seen) ->
              Arrivals.registers(run, seen, false, Signals::isFromFrame)
                  .or(() -> Arrivals.registers(run, seen, true, Signals::isFromFrame)));

  public static final Judge STEPPED_WHOLE = Judge.each(Observation.Stepped.class, Signals::whole);

  private Signals() {}

  private static boolean isFromFrame(long found) {
    int half = (int) Values.SIGNAL_FRAME;
    return (int) found == half || (int) (found >>> 32) == half;
  }

  private static Optional<Finding> whole(Run run, Observation.Stepped seen) {
    if (!seen.whole()) {
      throw new Problem(
          "the switch at "
              + run.plan().describe(seen.step())
              + " is longer than the limit of "
              + seen.instructions()
              + " instructions");
    }
    return Optional.empty();
  }
}
