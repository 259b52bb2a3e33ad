package dev.switchcheck.report;

import dev.switchcheck.check.StepView;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Results to render, of the subject mylib unless a test says otherwise. */
public final class Examples {
  static final List<String> CATALOGUE =
      List.of(
          "schedule.order",
          "schedule.argument",
          "registers.integer",
          "registers.float",
          "guard.private");

  static final List<StepView> EVICTION =
      List.of(
          new StepView("root resumes A", "root", "A", Map.of("S1", "A")),
          new StepView("A yields", "A", "root", Map.of("S1", "A")),
          new StepView("root resumes B", "root", "B", Map.of("S1", "B")));

  private Examples() {}

  public static Result result(String arch, String check, Status status, String message) {
    return new Result(
        new CellLabel("mylib", arch, "gcc", "O2", "local", null, null),
        check,
        status,
        7,
        message,
        null,
        null,
        null,
        null);
  }

  public static Result pass(String arch, String check) {
    return result(arch, check, Status.PASS, "");
  }

  /** A fault of its own. */
  public static Result breach(
      String arch, String check, Status status, int specificity, String message) {
    return breach(arch, check, status, specificity, message, check, false);
  }

  public static Result breach(
      String arch,
      String check,
      Status status,
      int specificity,
      String message,
      String fault,
      boolean omission) {
    return new Result(
        new CellLabel("mylib", arch, "gcc", "O2", "local", null, null),
        check,
        status,
        7,
        message,
        EVICTION.size(),
        "replays/" + check + "-" + arch + ".txt",
        new Result.Failure(
            "The rule of " + check + ".",
            specificity,
            84,
            List.of(),
            EVICTION,
            fault,
            null,
            omission),
        null);
  }

  /** The breach, as if it were found in another build than its cell's. */
  public static Result foundWith(String opt, Result breach) {
    Result.Failure failure = Objects.requireNonNull(breach.failure());
    return new Result(
        breach.cell(),
        breach.check(),
        breach.status(),
        breach.tries(),
        breach.message(),
        breach.steps(),
        breach.replay(),
        new Result.Failure(
            failure.rule(),
            failure.specificity(),
            failure.shrunkFrom(),
            failure.setting(),
            failure.schedule(),
            failure.fault(),
            opt,
            failure.omission()),
        null);
  }

  public static Results run(Result... results) {
    return new Results(Results.FORMAT, "42", null, List.of(results));
  }
}
