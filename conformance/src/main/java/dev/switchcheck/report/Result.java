package dev.switchcheck.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of results.json: one check in one cell.
 *
 * @param emulator such as "qemu 7.2"; absent for a native run
 * @param message a headline, then any lines of detail
 * @param steps the length of the shrunk schedule
 * @param replay relative to the folder of results.json
 * @param failure present where the check did not hold
 * @param seed present where runs with different seeds were merged
 */
public record Result(
    String subject,
    String arch,
    String compiler,
    String opt,
    String runner,
    @Omissible @Nullable String emulator,
    String check,
    Status status,
    @Omissible int tries,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String message,
    @Omissible @Nullable Integer steps,
    @Omissible @Nullable String replay,
    @Omissible @Nullable Failure failure,
    @Omissible @Nullable String seed) {

  /** The specificity of a run that broke down for a reason that another check is about. */
  public static final int INCIDENTAL = 0;

  /** The specificity of a crash, hang or exit in the check that is most likely about its cause. */
  public static final int LIKELY = 1;

  /** The specificity of a breach of the check's own rule. */
  public static final int EXACT = 2;

  /**
   * What a report needs to explain a failure.
   *
   * @param rule what should hold, and its source
   * @param shrunkFrom the length of the schedule that failed first; 0 without a schedule
   * @param setting stacks and conditions of the schedule that are not the usual ones
   * @param schedule its last step is the one that failed
   */
  public record Failure(
      String rule, int specificity, int shrunkFrom, List<String> setting, List<Moment> schedule) {}

  /** A result that has the seed of its run. */
  public Result(
      String subject,
      String arch,
      String compiler,
      String opt,
      String runner,
      @Nullable String emulator,
      String check,
      Status status,
      int tries,
      String message,
      @Nullable Integer steps,
      @Nullable String replay,
      @Nullable Failure failure) {
    this(
        subject, arch, compiler, opt, runner, emulator, check, status, tries, message, steps,
        replay, failure, null);
  }

  public Result withTries(int count) {
    return new Result(
        subject, arch, compiler, opt, runner, emulator, check, status, count, message, steps,
        replay, failure, seed);
  }

  public Result with(Status newStatus, String newMessage) {
    return new Result(
        subject,
        arch,
        compiler,
        opt,
        runner,
        emulator,
        check,
        newStatus,
        tries,
        newMessage,
        steps,
        replay,
        failure,
        seed);
  }

  Result withOrigin(@Nullable String newReplay, @Nullable String newSeed) {
    return new Result(
        subject, arch, compiler, opt, runner, emulator, check, status, tries, message, steps,
        newReplay, failure, newSeed);
  }

  /** Checks that the catalogue lacks, as a later release's would be, come last. */
  static Comparator<Result> inOrderOf(List<String> catalogue) {
    return Comparator.comparing(
        result -> Math.floorMod(catalogue.indexOf(result.check), catalogue.size() + 1));
  }

  Column column() {
    return new Column(subject, arch, compiler, opt, runner, emulator);
  }

  String family() {
    return check.replaceFirst("\\..*", "");
  }

  String headline() {
    return message.lines().findFirst().orElse("");
  }

  /** Whether the check did not hold; a stale known failure is red although it did. */
  boolean breached() {
    return failure != null || steps != null;
  }
}
