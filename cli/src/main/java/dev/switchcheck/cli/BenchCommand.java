package dev.switchcheck.cli;

import dev.switchcheck.arch.Architectures;
import dev.switchcheck.bench.Rounds;
import dev.switchcheck.report.Benchmark;
import dev.switchcheck.run.Matrix;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Measures subjects side by side. */
@Command(
    name = "bench",
    description = "Measure the subjects' switches, creation and memory, side by side.",
    sortOptions = false)
final class BenchCommand implements Callable<Integer> {
  private static final int MOST_ROUNDS = 1000;

  @Spec private CommandSpec spec;
  @Mixin private CellOptions cells;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Samples of each measure. Default: ${DEFAULT-VALUE}.")
  private int rounds = 11;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "For bench.json and report.html. Default: ./switchcheck-out.")
  private Path out = Reports.USUAL_FOLDER;

  @Override
  public Integer call() {
    Reports reports = new Reports(out);
    reports.folder().clearBenchmark();
    Usage.within("--rounds", rounds, 1, MOST_ROUNDS);
    Workshop workshop = Workshop.open();
    Matrix matrix = nativeUnlessTold(cells.matrix(workshop.subjects()));
    Benchmark benchmark;
    try (Runners runners = workshop.runners(cells.runner(), spec.commandLine().getErr()::println)) {
      reports.folder().create();
      benchmark = new Rounds(runners, rounds).run(matrix.cells());
    }
    reports.publish(benchmark, spec.commandLine().getOut());
    return benchmark.exitStatus();
  }

  private static Matrix nativeUnlessTold(Matrix asked) {
    return asked.archs().isEmpty()
        ? new Matrix(
            asked.subjects(),
            List.of(Architectures.named(System.getProperty("os.arch"))),
            asked.compilers(),
            asked.opts(),
            asked.emulate())
        : asked;
  }
}
