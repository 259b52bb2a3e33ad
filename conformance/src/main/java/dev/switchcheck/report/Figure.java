package dev.switchcheck.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One entry of bench.json: one measure of one cell.
 *
 * @param message why there are no samples
 * @param samples one from each round
 * @param spread the interquartile range of the samples, over their median
 * @param ratio the median, over that of the first subject in the same build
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

  /** For example: 12.5 ns, spread 3%, 1.40x. */
  String words() {
    if (median == null || spread == null) {
      return status.name().toLowerCase(Locale.ROOT) + ": " + message.lines().findFirst().orElse("");
    }
    String pattern =
        (median < 1000 && unit.equals("ns") ? "%,9.1f" : "%,9.0f") + " %-2s  spread %3.0f%%";
    return String.format(Locale.ROOT, pattern, median, unit, 100 * spread)
        + (ratio == null ? "" : String.format(Locale.ROOT, " %7.2fx", ratio));
  }
}
