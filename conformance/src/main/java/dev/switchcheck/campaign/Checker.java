package dev.switchcheck.campaign;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.CaseGenerator;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.search.CaseCheck;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs jobs on all cores, and finds out which of their failures are one fault. */
public record Checker(
    Runners runners, CaseGenerator generator, ReplayWriter replays, boolean strict) {
  /**
   * Tells {@code done} of each job and its time as it ends, and gives the results in the jobs'
   * order.
   */
  public List<Result> checkAll(
      List<Job> jobs, SearchBudget budget, BiConsumer<Result, Duration> done) {
    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      Map<Job, CompletableFuture<Result>> running = new HashMap<>();
      Map<Cell, List<Job>> cells = jobs.stream().collect(Collectors.groupingBy(Job::cell));
      // Check by check, not cell by cell, so that the cores do not all wait for one build.
      Comparator<Job> order =
          Comparator.comparing((Job job) -> job.check().turn())
              .thenComparing(job -> Catalog.ALL.indexOf(job.check()));
      for (Job job : jobs.stream().sorted(order).toList()) {
        CompletableFuture<List<Result>> earlier = CompletableFuture.completedFuture(List.of());
        for (Job other : Objects.requireNonNull(cells.get(job.cell()))) {
          if (other.check().turn() < job.check().turn()) {
            earlier =
                earlier.thenCombine(
                    Objects.requireNonNull(running.get(other)),
                    (some, next) -> Stream.concat(some.stream(), Stream.of(next)).toList());
          }
        }
        running.put(
            job,
            earlier.thenApplyAsync(
                results -> {
                  long start = System.nanoTime();
                  Result result = run(job, budget, FaultAttribution.hangs(results)).check();
                  done.accept(result, Duration.ofNanos(System.nanoTime() - start));
                  return result;
                },
                pool));
      }
      List<Result> results =
          FaultAttribution.apply(
              jobs.stream().map(job -> Objects.requireNonNull(running.get(job)).join()).toList());
      return IntStream.range(0, jobs.size())
          .mapToObj(i -> replays.save(jobs.get(i), results.get(i)))
          .toList();
    } finally {
      pool.shutdownNow();
    }
  }

  /** Runs a saved failure again; any breach is a failure, and nothing is saved. */
  public Result replay(Job job, ReplayFile file, Consumer<String> trace) {
    CaseCheck<?> cases = job.cases(file);
    Result result =
        run(job, SearchBudget.usual(0), Map.of())
            .carryOut(context -> cases.replay(context, file, trace));
    return result.failure() == null ? result : result.with(Status.FAIL, result.message());
  }

  /** What a replay of this job works with. */
  public CheckContext context(Job job) {
    return run(job, SearchBudget.usual(0), Map.of()).context(job.cell());
  }

  private JobRun run(Job job, SearchBudget budget, Map<String, String> hangs) {
    return new JobRun(this, job, budget, hangs);
  }
}
