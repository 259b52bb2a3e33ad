package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.cli.SmallRuntime.Fault;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Optimisation;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/**
 * Every runtime check fails on faults that were planted for it, and passes on legal runtimes. The
 * architectures share the subjects out; with -Druntime.everywhere each gets them all, and
 * -Druntime.seeds=N tries N seeds.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RuntimeFaultsIT {
  private static final boolean EVERYWHERE = Boolean.getBoolean("runtime.everywhere");
  private static final int SEEDS = Integer.getInteger("runtime.seeds", 1);
  private static final int TRIES_ON_LEGAL_CODE = Integer.getInteger("runtime.tries", 40);
  private static final int MOST_STEPS = 15;
  private static final List<Check> CHECKS = Catalog.matching(List.of("runtime.*"));
  private static final List<String> LEGAL_HABITS =
      List.of(
          "last_woken_runs_first",
          "coarse_ticks",
          "ticks_every_millisecond",
          "never_sleeps",
          "waits_in_select",
          "waits_for_timerfd",
          "wait_gives_no_reason",
          "close_refused_under_waiter",
          "waits_in_wide_select",
          "repeated_entry_refused",
          "interruption_reaches_poll",
          "failed_watch_refused",
          "none");

  private final FaultLibrary library = new FaultLibrary();
  private final List<Fault> faults = SmallRuntime.faults();

  @AfterAll
  void close() {
    library.close();
  }

  @Test
  void everyCheckHasAFault() {
    assertThat(faults.stream().map(Fault::check))
        .containsAll(CHECKS.stream().map(Check::id).toList());
  }

  @TestFactory
  Stream<DynamicTest> faultIsCaughtShrunkAndExplained() {
    List<Job> jobs =
        IntStream.range(0, faults.size())
            .boxed()
            .flatMap(
                i ->
                    cells(faults.get(i).name(), i)
                        .map(cell -> new Job(cell, Catalog.named(faults.get(i).check()))))
            .toList();
    return LongStream.rangeClosed(1, SEEDS)
        .boxed()
        .flatMap(
            seed ->
                library.run(jobs, SearchBudget.usual(seed)).stream()
                    .map(
                        result ->
                            dynamicTest(name(result, seed), () -> assertCaught(result, seed))));
  }

  private void assertCaught(Result result, long seed) {
    Fault fault =
        faults.stream()
            .filter(each -> each.name().equals(result.subject()))
            .findFirst()
            .orElseThrow();
    String what = name(result, seed) + ": " + result.message();
    assertThat(result.status()).as("%s", what).isEqualTo(Status.FAIL);
    assertThat(result.message()).as("%s", what).containsPattern(fault.message());
    assertThat(result.steps()).as("%s", what).isBetween(1, MOST_STEPS);
  }

  @Test
  void legalHabitsPass() {
    List<Job> jobs =
        IntStream.range(0, LEGAL_HABITS.size())
            .boxed()
            .flatMap(i -> cells(LEGAL_HABITS.get(i), i))
            .flatMap(cell -> CHECKS.stream().map(check -> new Job(cell, check)))
            .toList();
    for (long seed = 1; seed <= SEEDS; seed++) {
      assertThat(
              library.run(
                  jobs, new SearchBudget(seed, TRIES_ON_LEGAL_CODE, SearchBudget.USUAL_LENGTH)))
          .filteredOn(result -> result.status() != Status.PASS)
          .as("seed %d", seed)
          .isEmpty();
    }
  }

  private Stream<Cell> cells(String trait, int turn) {
    List<Architecture> all = Architectures.ALL;
    return (EVERYWHERE ? all.stream() : Stream.of(all.get(turn % all.size())))
        .map(arch -> library.cell(SmallRuntime.with(trait).toString(), arch, Optimisation.O2));
  }

  private static String name(Result result, long seed) {
    return "%s on %s, seed %d".formatted(result.subject(), result.arch(), seed);
  }
}
