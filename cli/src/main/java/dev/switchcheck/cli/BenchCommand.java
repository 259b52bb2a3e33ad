package dev.switchcheck.cli;

import dev.switchcheck.bench.BenchRounds;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.results.Benchmark;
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
    Environment environment = Environment.open();
    Matrix matrix = nativeUnlessTold(cells.matrix(environment.subjects()));
    Benchmark benchmark;
    try (Runners runners =
        environment.runners(cells.runner(), spec.commandLine().getErr()::println)) {
      runners.expect(matrix.cells(), false);
      reports.folder().create();
      benchmark = new BenchRounds(runners, rounds).run(matrix.cells());
    }
    reports.publish(benchmark, spec.commandLine().getOut());
    return benchmark.exitStatus();
  }

  private static Matrix nativeUnlessTold(Matrix asked) {
    if (!asked.archs().isEmpty()) {
      return asked;
    }
    List<String> own = List.of(System.getProperty("os.arch"));
    return new Matrix(asked.subjects(), own, asked.compilers(), asked.opts(), asked.emulate());
  }
}
