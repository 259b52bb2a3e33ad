package dev.switchcheck.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;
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
    String subject,
    String arch,
    String compiler,
    String opt,
    String runner,
    @Omissible @Nullable String emulator,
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

  String build() {
    return new Column(subject, arch, compiler, opt, runner, emulator).build();
  }

  String caveat() {
    return emulator == null
        ? ""
        : "Under QEMU, times mean nothing, and memory includes the emulator's own.";
  }

  /** The median, spread and ratio in columns, or why there are none. */
  String words() {
    String headline = message.lines().findFirst().orElse("");
    if (median == null) {
      return status.name().toLowerCase(Locale.ROOT) + ": " + headline;
    }
    return String.format(
            Locale.ROOT, unit.equals("ns") ? "%,10.1f %-2s" : "%,10.0f %-2s", median, unit)
        + (spread == null ? "" : String.format(Locale.ROOT, "  spread %3.0f%%", 100 * spread))
        + (ratio == null ? "" : String.format(Locale.ROOT, " %7.2fx", ratio))
        + (headline.isEmpty() ? "" : "  (" + headline + ")");
  }
}
