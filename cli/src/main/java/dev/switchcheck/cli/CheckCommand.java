package dev.switchcheck.cli;

import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.ReplayWriter;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.campaign.Sharding;
import dev.switchcheck.campaign.Soak;
import dev.switchcheck.campaign.StatusPolicy;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Timings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the checks and writes the reports. */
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
  private int tries = SearchBudget.USUAL_TRIES;

  @Option(
      names = "--length",
      paramLabel = "N",
      description = "Steps in the longest ordinary schedule. Default: ${DEFAULT-VALUE}.")
  private int length = SearchBudget.USUAL_LENGTH;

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
    SearchBudget budget =
        new SearchBudget(
            seed != null ? seed : new SecureRandom().nextInt(Integer.MAX_VALUE),
            Usage.within("--tries", tries, 1, MOST_TRIES),
            Usage.within("--length", length, 1, LONGEST));
    Soak soak = duration == null ? Soak.ONCE : Soak.parse(duration);
    Optional<Sharding> sharding = Optional.ofNullable(shard).map(Sharding::parse);
    Environment environment = Environment.open();
    Matrix matrix = cells.matrix(environment.subjects());
    List<Job> allJobs = matrix.jobs(Catalog.matching(checks));
    List<Job> jobs = sharding.map(part -> part.share(allJobs)).orElse(allJobs);
    RunnerChoice runner = cells.runner();
    Results.Shard part =
        sharding.map(each -> each.describe(allJobs, runner, budget, strict)).orElse(null);
    reports.folder().create();
    Function<List<Result>, Results> finish =
        sum ->
            new Results(
                Results.FORMAT,
                String.valueOf(budget.seed()),
                part,
                StatusPolicy.auditKnownFailures(jobs, sum));
    Timings timings = new Timings();
    PrintWriter terminal = spec.commandLine().getOut();

    try (RunPublisher publisher =
        new RunPublisher(
            spec.commandLine().getErr(),
            sum -> reports.publish(finish.apply(sum), timings, terminal))) {
      List<Result> sum;
      try (Progress progress = new Progress(spec.commandLine().getErr(), jobs.size());
          Runners runners = environment.runners(runner, progress::notice)) {
        runners.expect(matrix.cells(), jobs.stream().anyMatch(job -> job.check().needsCxx()));
        ReplayWriter writer = new ReplayWriter(out, environment.subjects(), matrix.cells());
        Checker checker = new Checker(runners, new JqwikGenerator(), writer, strict);
        sum =
            soak.run(
                budget,
                round ->
                    checker.checkAll(
                        jobs,
                        round,
                        (result, time) -> {
                          timings.add(result, time);
                          progress.done(result);
                        }),
                publisher::keep);
      }
      publisher.publishOnce();
      return finish.apply(sum).exitStatus();
    }
  }
}
