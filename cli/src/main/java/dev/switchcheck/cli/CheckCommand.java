package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Effort;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.report.Results;
import dev.switchcheck.run.Checker;
import dev.switchcheck.run.Job;
import dev.switchcheck.run.Matrix;
import dev.switchcheck.run.Replays;
import dev.switchcheck.run.RunnerChoice;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Sharding;
import dev.switchcheck.run.Soak;
import dev.switchcheck.run.Workshop;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The main job. */
@Command(
    name = "check",
    description = "Build the subjects and run the checks on them.",
    sortOptions = false)
final class CheckCommand implements Callable<Integer> {
  private static final int MOST_TRIES = 100_000_000;
  private static final int LONGEST = 4000;

  @Spec private CommandSpec spec;
  @Mixin private CellOptions cells;

  @Option(
      names = "--checks",
      split = ",",
      paramLabel = "GLOB",
      description = "Only these checks, such as 'registers.*'.")
  private List<String> checks = new ArrayList<>();

  @Option(names = "--seed", paramLabel = "N", description = "Repeat a run. Default: a new seed.")
  private @Nullable Long seed;

  @Option(
      names = "--tries",
      paramLabel = "N",
      description = "Random schedules for each check. Default: ${DEFAULT-VALUE}.")
  private int tries = Effort.USUAL_TRIES;

  @Option(
      names = "--length",
      paramLabel = "N",
      description = "Steps in the longest ordinary schedule. Default: ${DEFAULT-VALUE}.")
  private int length = Effort.USUAL_LENGTH;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "Go on with fresh seeds for this long (90s, 30m, 8h), or until a failure.")
  private @Nullable String duration;

  @Option(names = "--strict", description = "Treat recommended checks as required.")
  private boolean strict;

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Run only part I of N; `switchcheck report` merges the parts.")
  private @Nullable String shard;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "For reports and replay files. Default: ./switchcheck-out.")
  private Path out = Reports.USUAL_FOLDER;

  @Override
  public Integer call() {
    Reports reports = new Reports(out);
    reports.folder().clear();
    Effort effort =
        new Effort(
            seed != null ? seed : new SecureRandom().nextInt(Integer.MAX_VALUE),
            Usage.within("--tries", tries, 1, MOST_TRIES),
            Usage.within("--length", length, 1, LONGEST));
    Soak soak = duration == null ? Soak.ONCE : Soak.parse(duration);
    Optional<Sharding> sharding = Optional.ofNullable(shard).map(Sharding::parse);
    Workshop workshop = Workshop.open();
    Matrix matrix = cells.matrix(workshop.subjects());
    List<Job> allJobs = matrix.jobs(Catalog.matching(checks));
    List<Job> jobs = sharding.map(part -> part.share(allJobs)).orElse(allJobs);
    RunnerChoice runner = cells.runner();
    Results.Shard part =
        sharding.map(each -> each.describe(allJobs, runner, effort, strict)).orElse(null);
    reports.folder().create();
    Results results;
    try (Progress progress = Progress.on(spec.commandLine().getErr(), jobs.size());
        Runners runners = workshop.runners(runner, progress::news)) {
      Checker checker =
          new Checker(
              runners,
              new JqwikGenerators(),
              new Replays(out, workshop.subjects(), matrix.cells()),
              strict);
      results =
          soak.run(
              effort,
              round ->
                  new Results(
                      Results.FORMAT,
                      String.valueOf(round.seed()),
                      part,
                      checker.checkAll(jobs, round, progress::done)));
    }
    reports.publish(results, spec.commandLine().getOut());
    return results.exitStatus();
  }
}
