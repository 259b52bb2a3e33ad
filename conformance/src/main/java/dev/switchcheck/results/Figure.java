package dev.switchcheck.results;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of bench.json: one measure of one cell.
 *
 * @param message why there are no samples, or a note on them
 * @param samples one from each round
 * @param spread the interquartile range of the samples, over their median
 * @param ratio the median, over that of the first measured subject in the same build
 */
public record Figure(
    @JsonUnwrapped CellLabel cell,
    String measure,
    String title,
    String unit,
    State status,
    String message,
    List<Double> samples,
    @Omissible @Nullable Double median,
    @Omissible @Nullable Double spread,
    @Omissible @Nullable Double ratio) {

  /** Whether there is a figure. */
  public enum State {
    @JsonProperty("measured")
    MEASURED,
    @JsonProperty("unsupported")
    UNSUPPORTED,
    @JsonProperty("failed")
    FAILED,
    @JsonProperty("error")
    ERROR
  }

  public String subject() {
    return cell.subject();
  }
}
