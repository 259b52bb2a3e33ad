package dev.switchcheck.report;

import java.util.List;
import java.util.Map;

/** Results to render, of the subject mylib unless a test says otherwise. */
final class Examples {
  static final List<String> CATALOGUE =
      List.of(
          "schedule.order",
          "schedule.argument",
          "registers.integer",
          "registers.float",
          "guard.private");

  static final List<Moment> EVICTION =
      List.of(
          new Moment("root resumes A", "root", "A", Map.of("S1", "A")),
          new Moment("A yields", "A", "root", Map.of("S1", "A")),
          new Moment("root resumes B", "root", "B", Map.of("S1", "B")));

  private Examples() {}

  static Result result(String arch, String check, Status status, String message) {
    return new Result(
        "mylib", arch, "gcc", "O2", "local", null, check, status, 7, message, null, null, null);
  }

  static Result pass(String arch, String check) {
    return result(arch, check, Status.PASS, "");
  }

  static Result breach(String arch, String check, Status status, int specificity, String message) {
    return new Result(
        "mylib",
        arch,
        "gcc",
        "O2",
        "local",
        null,
        check,
        status,
        7,
        message,
        EVICTION.size(),
        "replays/" + check + "-" + arch + ".txt",
        new Result.Failure("The rule of " + check + ".", specificity, 84, List.of(), EVICTION));
  }

  static Results run(Result... results) {
    return new Results(Results.FORMAT, "42", null, List.of(results));
  }
}
