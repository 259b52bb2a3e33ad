package dev.switchcheck.report;

import dev.switchcheck.arch.Architectures;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cell, as far as its results tell. */
record Column(
    String subject,
    String arch,
    String compiler,
    String opt,
    String runner,
    @Nullable String emulator) {
  static final int ARCH_LEVEL = 1;
  static final int RUNNER_LEVEL = 4;
  static final int LEVELS = 6;

  /** The order of a run with `--arch all --compiler gcc,clang`. */
  static final Comparator<Column> ORDER =
      Comparator.comparing(Column::subject)
          .thenComparing(
              column ->
                  Architectures.find(column.arch)
                      .map(Architectures.ALL::indexOf)
                      .orElse(Integer.MAX_VALUE))
          .thenComparing(Column::arch)
          .thenComparing(Column::compiler, Comparator.reverseOrder())
          .thenComparing(Column::toString);

  /** For example: aarch64 gcc -O2 (qemu 7.2). */
  String build() {
    String place =
        Stream.of(emulator, runner.equals("local") ? null : runner)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", "));
    return arch + " " + compiler + " -" + opt + (place.isEmpty() ? "" : " (" + place + ")");
  }

  /** From the most general to the most particular. */
  List<String> levels() {
    return List.of(subject, arch, compiler, opt, runner, emulator == null ? "native" : emulator);
  }

  @Override
  public String toString() {
    return subject + " " + build();
  }
}
