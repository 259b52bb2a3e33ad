package dev.switchcheck.run;

import dev.switchcheck.build.Cell;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Effort;
import java.util.SplittableRandom;

/** One check in one cell. */
public record Job(Cell cell, Check check) {
  /** Its schedules depend on the run's seed and the check alone, not on what else was chosen. */
  Effort effortFrom(Effort run) {
    return new Effort(
        new SplittableRandom(run.seed() ^ check.id().hashCode()).nextLong(),
        run.tries(),
        run.length());
  }
}
