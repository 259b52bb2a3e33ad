package dev.switchcheck.run;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Effort;
import dev.switchcheck.check.Generators;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Testbed;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries out jobs. No problem of one job stops another: it becomes that job's result. */
public record Checker(Runners runners, Generators generators, Replays replays, boolean strict) {
  /**
   * Runs the jobs on all cores, tells {@code done} of each, and gives the results in their order.
   */
  public List<Result> checkAll(List<Job> jobs, Effort effort, Consumer<Result> done) {
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    try {
      List<Cell> cells = jobs.stream().map(Job::cell).distinct().toList();
      Map<Job, CompletableFuture<Result>> running = new HashMap<>();
      // Check by check, not cell by cell, so that the cores do not all wait for one build.
      jobs.stream()
          .sorted(Comparator.comparing(job -> Catalog.IDS.indexOf(job.check().id())))
          .forEach(
              job ->
                  running.put(
                      job,
                      CompletableFuture.supplyAsync(() -> tell(check(job, effort), done), pool)));
      List<Result> results = new ArrayList<>();
      for (Cell cell : cells) {
        List<Result> own =
            jobs.stream()
                .filter(job -> job.cell().equals(cell))
                .map(job -> Objects.requireNonNull(running.get(job)).join())
                .toList();
        results.addAll(Verdicts.withStaleEntriesFailed(cell, own));
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }

  private static Result tell(Result result, Consumer<Result> listener) {
    listener.accept(result);
    return result;
  }

  private Result check(Job job, Effort effort) {
    return carryOut(job, effort, job.check().procedure()::run, true);
  }

  /** Runs a saved failure again; any breach is a failure, and nothing is saved. */
  public Result replay(Job job, ReplayFile file, Consumer<String> trace) {
    Result result =
        carryOut(
            job,
            Effort.usual(0),
            testbed -> job.check().procedure().replay(testbed, file, trace),
            false);
    return result.failure() == null ? result : result.with(Status.FAIL, result.message());
  }

  private Result carryOut(
      Job job, Effort effort, Function<Testbed, Outcome> procedure, boolean save) {
    Cell cell = job.cell();
    Place place = new Place(job, runners.usesContainer(cell) ? "container" : "local", "");
    if (!cell.subject().archs().isEmpty() && !cell.subject().archs().contains(cell.arch())) {
      return place.result(Status.UNSUPPORTED, 0, "the manifest's archs do not list " + cell.arch());
    }
    try {
      Builder builder = runners.builderFor(cell);
      place = new Place(job, place.runner(), builder.installation(cell).emulator());
      return resultOf(
          place,
          procedure.apply(new Testbed(cell, builder, generators, job.effortFrom(effort))),
          save);
    } catch (Problem e) {
      return place.result(Status.ERROR, 0, e.toString());
    } catch (RuntimeException e) {
      return place.result(Status.ERROR, 0, Problem.unexpected(e).toString());
    }
  }

  private Result resultOf(Place place, Outcome outcome, boolean save) {
    if (outcome instanceof Outcome.Held held) {
      return place.result(Status.PASS, held.tries(), held.note());
    }
    if (outcome instanceof Outcome.Unsupported unsupported) {
      return place.result(Status.UNSUPPORTED, 0, unsupported.reason());
    }
    if (outcome instanceof Outcome.Skipped skipped) {
      return place.result(Status.SKIPPED, 0, skipped.reason());
    }
    Outcome.Broken broken = (Outcome.Broken) outcome;
    Job job = place.job();
    boolean hasSteps = broken.example().isPresent();
    Outcome.Counterexample example =
        broken.example().orElse(new Outcome.Counterexample(0, List.of(), List.of()));
    return place.result(
        Verdicts.ofBreach(job, strict),
        broken.tries(),
        broken.message(),
        hasSteps && save ? replays.save(job, broken) : null,
        new Result.Failure(
            job.check().rule().apply(job.cell().arch()),
            broken.specificity(),
            Math.max(example.shrunkFrom(), example.steps().size()),
            example.setting(),
            example.steps()));
  }

  private record Place(Job job, String runner, String emulator) {
    Result result(Status status, int tries, String message) {
      return result(status, tries, message, null, null);
    }

    Result result(
        Status status,
        int tries,
        String message,
        @Nullable String replay,
        Result.@Nullable Failure failure) {
      Cell cell = job.cell();
      return new Result(
          cell.subject().name(),
          cell.arch().name(),
          cell.compiler().toString(),
          cell.opt().toString(),
          runner,
          emulator.isEmpty() ? null : emulator,
          job.check().id(),
          status,
          tries,
          message,
          failure == null || failure.schedule().isEmpty() ? null : failure.schedule().size(),
          replay,
          failure);
    }
  }
}
