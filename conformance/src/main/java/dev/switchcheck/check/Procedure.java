package dev.switchcheck.check;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.problem.Problem;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How a check is carried out. Either method may throw a problem, which makes the verdict an error.
 */
public interface Procedure {
  Outcome run(Testbed testbed);

  /** The schedules of switches that it runs on this architecture, if it runs any. */
  default Optional<Trials> trialsOn(Architecture arch) {
    return Optional.empty();
  }

  /** Runs a saved failure once more, and tells {@code trace} of each step. */
  default Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    throw new Problem(
        file.path() + ": " + file.check() + " runs no schedule, so there is none to replay");
  }
}
