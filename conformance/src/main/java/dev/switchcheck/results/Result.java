package dev.switchcheck.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of results.json: one check in one cell.
 *
 * @param message a headline, then any lines of detail
 * @param steps the length of the shrunk schedule
 * @param replay relative to the folder of results.json
 * @param failure present where the check did not hold
 * @param seed present where it is not the seed of the run
 */
public record Result(
    @JsonUnwrapped CellLabel cell,
    String check,
    Status status,
    @Omissible int tries,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String message,
    @Omissible @Nullable Integer steps,
    @Omissible @Nullable String replay,
    @Omissible @Nullable Failure failure,
    @Omissible @Nullable String seed) {

  /**
   * What a report needs to explain a failure.
   *
   * @param rule what should hold, and its source
   * @param specificity one of the numbers in {@link Specificity}
   * @param shrunkFrom the length of the schedule that failed first; 0 without a schedule
   * @param setting stacks and conditions of the schedule that are not the usual ones
   * @param schedule its last step is the one that failed
   * @param fault the same for failures of one cell that are one fault
   * @param opt the build that showed it, where that is not the cell's own
   * @param omission whether it is a feature that the library left out, and corrupts nothing
   */
  public record Failure(
      String rule,
      int specificity,
      int shrunkFrom,
      List<String> setting,
      List<StepView> schedule,
      @Omissible @Nullable String fault,
      @Omissible @Nullable String opt,
      @Omissible @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean omission) {}

  /** A result without a failure. */
  public static Result of(CellLabel cell, String check, Status status, int tries, String message) {
    return new Result(cell, check, status, tries, message, null, null, null, null);
  }

  public Result withTries(int count) {
    return new Result(cell, check, status, count, message, steps, replay, failure, seed);
  }

  public Result with(Status newStatus, String newMessage) {
    return new Result(cell, check, newStatus, tries, newMessage, steps, replay, failure, seed);
  }

  public Result withOrigin(@Nullable String newReplay, @Nullable String newSeed) {
    return new Result(cell, check, status, tries, message, steps, newReplay, failure, newSeed);
  }

  /** Checks that the catalogue lacks, as a later release's would be, come last. */
  public static Comparator<Result> inOrderOf(List<String> catalogue) {
    return Comparator.comparing(
        result -> Math.floorMod(catalogue.indexOf(result.check), catalogue.size() + 1));
  }

  /** The cell, with the build that showed the failure. */
  public CellLabel failingCell() {
    return failure == null || failure.opt() == null
        ? cell
        : new CellLabel(
            cell.subject(),
            cell.arch(),
            cell.compiler(),
            failure.opt(),
            cell.runner(),
            cell.emulator(),
            cell.prebuilt());
  }

  public boolean cameFromFurtherBuild() {
    return !failingCell().equals(cell);
  }

  /** Equal for two failures only on evidence that they are one fault. */
  public List<Object> faultKey() {
    return List.of(failingCell(), symptoms());
  }

  /** The fault's id, or the headline for a result that has none. */
  public String symptoms() {
    return failure == null || failure.fault() == null ? headline() : failure.fault();
  }

  public int specificity() {
    return failure == null ? Specificity.EXACT : failure.specificity();
  }

  public String subject() {
    return cell.subject();
  }

  public String arch() {
    return cell.arch();
  }

  public String family() {
    return check.replaceFirst("\\..*", "");
  }

  public String headline() {
    return message.lines().findFirst().orElse("");
  }

  /** Whether the check did not hold; a stale known failure is red although it did. */
  public boolean breached() {
    return failure != null || steps != null;
  }
}
