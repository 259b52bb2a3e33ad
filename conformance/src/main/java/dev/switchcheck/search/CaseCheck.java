package dev.switchcheck.search;

import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.ReplayFile;
import java.util.function.Consumer;

/** A check that runs cases: it searches for a failing one, and can replay one. */
public interface CaseCheck<C> extends Procedure {
  /** Builds and starts the program. Throws NotRun if the subject lacks a prerequisite. */
  Driver<C> open(CheckContext context);

  /** The case in a replay file, for a subject that has every feature. It needs no build. */
  C parse(ReplayFile file);

  @Override
  default Outcome run(CheckContext context) {
    try (Driver<C> driver = open(context)) {
      return new Search<>(driver, context).run();
    }
  }

  /** Runs a saved failure once more, and tells {@code trace} of each step. */
  default Outcome replay(CheckContext context, ReplayFile file, Consumer<String> trace) {
    try (Driver<C> driver = open(context)) {
      C saved = driver.parse(file);
      Attempt<C> attempt = driver.runAlone(saved);
      attempt.timeline().forEach(trace);
      return attempt.failed() ? attempt.explain(1, driver.steps(saved)) : new Outcome.Held(1, "");
    }
  }
}
