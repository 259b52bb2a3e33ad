package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.Figure;
import dev.switchcheck.results.Figure.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shape of a benchmark's results; never the times. */
class BenchCommandIT {
  @TempDir private Path folder;

  private List<Figure> figures(String subject) {
    return Benchmark.read(folder.resolve("bench.json")).results().stream()
        .filter(figure -> figure.subject().equals(subject))
        .toList();
  }

  private Figure figure(String subject, String measure) {
    return figures(subject).stream()
        .filter(figure -> figure.measure().equals(measure))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void bothKindsOfAdapterAreMeasuredSideBySide() {
    Invocation run =
        Invocation.of("bench", "swco", "ucontext", "libpcl", "--rounds=2", "--out", folder);
    assertThat(run.status()).as("%s", run).isZero();
    assertThat(figures("swco"))
        .allMatch(
            figure -> figure.samples().size() == 2 && Double.valueOf(1).equals(figure.ratio()))
        .extracting(Figure::measure)
        .containsExactly(
            "switch-private",
            "switch-inexact",
            "switch-shared-120",
            "switch-shared-4096",
            "ring",
            "create-destroy",
            "memory-private",
            "memory-shared");
    assertThat(figures("ucontext"))
        .allSatisfy(
            figure -> {
              boolean shared = figure.measure().contains("shared");
              assertThat(figure.status()).isEqualTo(shared ? State.UNSUPPORTED : State.MEASURED);
              assertThat(figure.samples()).hasSize(shared ? 0 : 2);
            });
    assertThat(figure("ucontext", "ring"))
        .extracting(Figure::ratio)
        .isEqualTo(median("ucontext", "ring") / median("swco", "ring"));
    assertThat(figure("libpcl", "ring").ratio())
        .isEqualTo(median("libpcl", "ring") / median("swco", "ring"));
    assertThat(run.out()).contains("(prebuilt libpcl", "CPU: ");
    assertThat(median("swco", "memory-shared")).isBetween(120.0, 4096.0);
    assertThat(median("swco", "memory-private")).isGreaterThan(2048);
    assertThat(run.out())
        .contains("spread", "1.00x", "unsupported: the adapter has no shared stacks")
        .doesNotContain("QEMU");
    assertThat(folder.resolve("report.html")).content().contains("ring of 10,000", "width: 100%");
  }

  private double median(String subject, String measure) {
    return Objects.requireNonNull(figure(subject, measure).median());
  }

  @Test
  void underQemuItSaysThatTimesMeanNothing() throws IOException {
    Invocation run =
        Invocation.of(
            "bench",
            MisbehavingSubject.subject(folder, "holds_only_100", false),
            "--emulate",
            "--rounds=1",
            "--out",
            folder);
    assertThat(run.status()).as("%s", run).isZero();
    assertThat(run.out()).contains("Under QEMU, times mean nothing").doesNotContain("spread ");
    assertThat(folder.resolve("report.html")).content().contains("Under QEMU, times mean nothing");
    assertThat(figure("holds_only_100", "ring").status()).isEqualTo(State.UNSUPPORTED);
    assertThat(figure("holds_only_100", "ring").message()).contains("NULL with 100 alive");
  }

  @Test
  void aSubjectThatGoesWrongGetsNoFigure() throws IOException {
    Invocation run =
        Invocation.of(
            "bench",
            MisbehavingSubject.subject(folder, "never_resumes", false),
            MisbehavingSubject.subject(folder, "aborts_in_destroy", false),
            MisbehavingSubject.subject(folder, "checks_its_process", true),
            "--rounds=1",
            "--out",
            folder);
    assertThat(run.status()).as("%s", run).isEqualTo(1);
    assertThat(figures("never_resumes")).allMatch(figure -> figure.median() == null);
    assertThat(figure("never_resumes", "switch-private").message()).contains("missed its turn");
    assertThat(figure("aborts_in_destroy", "create-destroy").status()).isEqualTo(State.FAILED);
    assertThat(figure("aborts_in_destroy", "switch-private").ratio()).isEqualTo(1);
    assertThat(run.out()).contains("crashed with SIGABRT", "it printed: <last words>");
    assertThat(figure("checks_its_process", "switch-private").status()).isEqualTo(State.MEASURED);
    assertThat(figure("checks_its_process", "switch-shared-120").status()).isEqualTo(State.FAILED);
  }

  @Test
  void aBuildErrorIsToldAndNoOlderFigureStays() throws IOException {
    Path broken = MisbehavingSubject.subject(folder, "unheard_of", false);
    Invocation run = Invocation.of("bench", broken, "--out", folder);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).contains("unheard_of does not build", "undeclared");
    assertThat(figures("unheard_of")).extracting(Figure::status).containsOnly(State.ERROR);
    assertThat(Invocation.of("bench", "--rounds=0", "--out", folder).err())
        .contains("--rounds must be from 1");
    assertThat(folder.resolve("bench.json")).doesNotExist();
  }
}
