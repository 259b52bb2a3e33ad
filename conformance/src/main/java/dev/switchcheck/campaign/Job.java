package dev.switchcheck.campaign;

import dev.switchcheck.build.Cell;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.target.Optimisation;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One check in one cell.
 *
 * @param otherBuilds tried after the cell's own, for as long as the check holds
 */
public record Job(Cell cell, Check check, List<Optimisation> otherBuilds) {
  /** Nearly every fault shows in the first few tries, so a further build needs only a share. */
  private static final int SHARE_OF_OTHER_BUILD = 6;

  public Job(Cell cell, Check check) {
    this(cell, check, List.of());
  }

  /** The cell in each of its builds, its own first. */
  List<Cell> builds() {
    return Stream.concat(Stream.of(cell), otherBuilds.stream().map(cell::withOpt)).toList();
  }

  /**
   * Its schedules depend on the run's seed, the check and the build, not on what else was chosen.
   */
  SearchBudget budgetFor(Cell build, SearchBudget run) {
    int share = run.tries() / SHARE_OF_OTHER_BUILD;
    long seed = run.seed() ^ check.id().hashCode();
    return new SearchBudget(
        new SplittableRandom(seed + otherBuilds.indexOf(build.opt()) + 1).nextLong(),
        build.equals(cell) ? run.tries() - share * otherBuilds.size() : share,
        run.length());
  }

  /** The check, which must be one that can replay this file. */
  public CaseCheck<?> cases(ReplayFile file) {
    if (check.procedure() instanceof CaseCheck<?> cases) {
      return cases;
    }
    throw new Problem(
        file.path() + ": " + check.id() + " runs no schedule, so there is none to replay");
  }
}
