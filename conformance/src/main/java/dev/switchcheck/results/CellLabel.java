package dev.switchcheck.results;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Prebuilt;
import dev.switchcheck.target.Architectures;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cell, as stored files name it.
 *
 * @param emulator such as "qemu 7.2"; absent for a native run
 * @param prebuilt the libraries that the compiler and the level do not apply to; absent if none
 */
public record CellLabel(
    String subject,
    String arch,
    String compiler,
    String opt,
    String runner,
    @Omissible @Nullable String emulator,
    @Omissible @Nullable String prebuilt) {
  public static final int ARCH_LEVEL = 1;
  public static final int RUNNER_LEVEL = 4;
  public static final int LEVELS = 6;

  /** The order of a run with `--arch all --compiler gcc,clang`. */
  static final Comparator<CellLabel> ORDER =
      Comparator.comparing(CellLabel::subject)
          .thenComparing(
              column ->
                  Architectures.find(column.arch)
                      .map(Architectures.ALL::indexOf)
                      .orElse(Integer.MAX_VALUE))
          .thenComparing(CellLabel::arch)
          .thenComparing(CellLabel::compiler, Comparator.reverseOrder())
          .thenComparing(CellLabel::toString);

  public static CellLabel of(Cell cell, boolean inContainer, String emulator) {
    List<String> prebuilt = new Prebuilt(cell).names();
    return new CellLabel(
        cell.subject().name(),
        cell.arch().name(),
        cell.compiler().toString(),
        cell.opt().toString(),
        inContainer ? "container" : "local",
        emulator.isEmpty() ? null : emulator,
        prebuilt.isEmpty() ? null : String.join(" ", prebuilt));
  }

  /** For example: aarch64 gcc -O2 (qemu 7.2). */
  public String build() {
    String place =
        Stream.of(emulator, runner.equals("local") ? null : runner)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", "));
    return arch + " " + compiler + " -" + level() + (place.isEmpty() ? "" : " (" + place + ")");
  }

  /** The same, but for the libraries. Subjects are measured side by side if they share it. */
  public String setting() {
    return new CellLabel(subject, arch, compiler, opt, runner, emulator, null).build();
  }

  /** For example: O2 + prebuilt libfoo.a. */
  public String level() {
    return prebuilt == null ? opt : opt + " + prebuilt " + prebuilt;
  }

  /** From the most general to the most particular. */
  public List<String> levels() {
    return List.of(
        subject, arch, compiler, level(), runner, emulator == null ? "native" : emulator);
  }

  @Override
  public String toString() {
    return subject + " " + build();
  }
}
