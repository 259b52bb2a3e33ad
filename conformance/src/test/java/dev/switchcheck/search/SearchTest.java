package dev.switchcheck.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.check.CaseGenerator;
import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.search.ListDriver.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** The loop that tries, confirms and shrinks, on a driver that runs no process. */
class SearchTest {
  private record Drawn(List<Integer> value, List<List<Integer>> offers)
      implements Sample<List<Integer>> {
    @Override
    public Stream<Sample<List<Integer>>> simpler() {
      return offers.stream().map(offer -> new Drawn(offer, List.of()));
    }
  }

  private static Outcome search(ListDriver driver, int tries, IntFunction<Drawn> nth) {
    CaseGenerator generator =
        new CaseGenerator() {
          @Override
          @SuppressWarnings("unchecked")
          public <C> Iterator<Sample<C>> draw(CaseMix<C> mix, SearchBudget budget) {
            return IntStream.iterate(1, n -> n + 1)
                .mapToObj(n -> (Sample<C>) nth.apply(n))
                .iterator();
          }
        };
    return new Search<>(
            driver,
            new CheckContext(
                null, null, generator, new SearchBudget(1, tries, 40), driver.knownHangs))
        .run();
  }

  /** The nth random case is the number n alone. */
  private static Outcome search(ListDriver driver, int tries) {
    return search(driver, tries, n -> new Drawn(List.of(n), List.of()));
  }

  private static String shrink(ListDriver driver, List<Integer> failing) {
    driver.fixed = List.of(failing);
    return ((Outcome.Broken) search(driver, 0)).message();
  }

  @Test
  void aPassCountsEveryCaseAndKeepsTheDriversRemarks() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.fixed = List.of(List.of(1), List.of(2));

    assertThat(search(driver, 1201)).isEqualTo(new Outcome.Held(1203, "a remark"));
    assertThat(driver.casesPerProcess).containsExactly(500, 500, 201);
  }

  @Property(tries = 50, seed = "1")
  void noCaseIsLostWhenABatchIsCutShort(
      @ForAll @IntRange(min = 1, max = 30) int batchLimit,
      @ForAll @IntRange(min = 1, max = 600) int bad) {
    ListDriver driver = new ListDriver(numbers -> numbers.contains(bad));
    driver.batchLimit = batchLimit;

    Outcome.Broken broken = (Outcome.Broken) search(driver, 600);

    assertThat(broken.tries()).isEqualTo(bad);
    assertThat(broken.message()).isEqualTo("BREAKS_RULE [" + bad + "]");
  }

  @Test
  void aCheckThatTriedNothingIsNoPass() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.random = false;

    assertThatThrownBy(() -> search(driver, 10))
        .isInstanceOfSatisfying(NotRun.class, e -> assertThat(e.isSkipped()).isFalse());
  }

  @Test
  void anInconclusiveFixedCaseIsNoPass() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.fixed = List.of(List.of(-1));

    assertThatThrownBy(() -> search(driver, 10))
        .isInstanceOf(NotRun.class)
        .hasMessage("too long to watch");
  }

  @Test
  void aFaultThatNeedsManyRunsIsConfirmedByRepeating() {
    Outcome.Broken broken =
        (Outcome.Broken) search(new ListDriver(numbers -> numbers.size() >= 4), 10);

    assertThat(broken.message()).isEqualTo("BREAKS_RULE [4, 4, 4, 4]");
  }

  @Test
  void aFaultThatNeedsAnEarlierCaseIsConfirmedWithIt() {
    Outcome.Broken broken =
        (Outcome.Broken) search(new ListDriver(numbers -> numbers.containsAll(List.of(2, 7))), 10);

    assertThat(broken.message()).isEqualTo("BREAKS_RULE [2, 7]");
  }

  @Test
  void aFailureThatCannotBeConfirmedStillFailsButHasNoReplay() {
    ListDriver driver = new ListDriver(numbers -> numbers.containsAll(List.of(2, 7)));
    driver.canJoin = false;

    Outcome.Broken broken = (Outcome.Broken) search(driver, 10);

    assertThat(broken.message()).contains("seen after 6 other schedules");
    assertThat(broken.example()).isEmpty();
  }

  @Property(tries = 100, seed = "1")
  void shrinkingKeepsOnlyWhatTheFailureNeeds(
      @ForAll @Size(max = 8) List<@IntRange(min = 10, max = 99) Integer> before,
      @ForAll @Size(max = 8) List<@IntRange(min = 10, max = 99) Integer> between) {
    List<Integer> failing =
        Stream.of(before, List.of(1), between, List.of(2)).flatMap(List::stream).toList();

    assertThat(shrink(new ListDriver(numbers -> numbers.containsAll(List.of(1, 2))), failing))
        .isEqualTo("BREAKS_RULE [1, 2]");
  }

  @Test
  void theGeneratorsSimplerCasesAreUsedToo() {
    ListDriver driver =
        new ListDriver(numbers -> numbers.equals(List.of(1, 2, 3)) || numbers.equals(List.of(9)));

    Outcome.Broken broken =
        (Outcome.Broken)
            search(driver, 1, n -> new Drawn(List.of(1, 2, 3), List.of(List.of(8), List.of(9))));

    assertThat(broken.message()).isEqualTo("BREAKS_RULE [9]");
    assertThat(broken.example().orElseThrow().shrunkFrom()).isEqualTo(3);
  }

  @Test
  void aBrokenRuleIsNotShrunkIntoACrash() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.subject =
        (numbers, limit) ->
            numbers.containsAll(List.of(1, 2)) ? Verdict.BREAKS_RULE : Verdict.CRASHES;

    assertThat(shrink(driver, List.of(1, 5, 2))).isEqualTo("BREAKS_RULE [1, 2]");
  }

  @Test
  void aHangThatOnlyTheShortTimeLimitSeesIsNotReported() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.subject =
        (numbers, limit) ->
            numbers.size() == 3 || limit.equals(Supervisor.SHORT_TIME_LIMIT)
                ? Verdict.HANGS
                : Verdict.HOLDS;

    assertThat(shrink(driver, List.of(1, 2, 3))).isEqualTo("HANGS [1, 2, 3]");
  }

  @Test
  void shrinkingStopsAtItsBudget() {
    ListDriver driver = new ListDriver(numbers -> numbers.size() == 2000);

    shrink(driver, IntStream.range(0, 2000).boxed().toList());

    assertThat(driver.runsAlone).isBetween(Shrinker.RUNS_FOR_DRIVER, Shrinker.RUNS_FOR_DRIVER + 3);
  }

  @Test
  void aHangThatAnotherCheckReportsIsNotWaitedForAgain() {
    ListDriver driver = new ListDriver(numbers -> false);
    List<Duration> waits = new ArrayList<>();
    driver.subject =
        (numbers, limit) -> waits.add(limit) && numbers.contains(3) ? Verdict.HANGS : Verdict.HOLDS;
    driver.knownHangs = Map.of(FaultId.ofHang("runs 3"), "first.check");

    assertThatThrownBy(() -> search(driver, 10))
        .hasMessage("no verdict: it met the fault that first.check reports");
    assertThat(waits).containsOnly(Supervisor.SHORT_TIME_LIMIT);
  }

  @Test
  void aKnownHangIsNotSteppedThrough() {
    ListDriver driver = new ListDriver(numbers -> false);
    List<List<Integer>> ran = new ArrayList<>();
    driver.subject =
        (numbers, limit) -> ran.add(numbers) && numbers.contains(3) ? Verdict.HANGS : Verdict.HOLDS;
    driver.fixed = List.of(List.of(1, ListDriver.STEPPED), List.of(3, ListDriver.STEPPED));
    driver.knownHangs = Map.of(FaultId.ofHang("runs 3"), "first.check");

    assertThatThrownBy(() -> search(driver, 0))
        .hasMessage("no verdict: it met the fault that first.check reports");
    assertThat(ran).containsExactly(List.of(1), List.of(1, ListDriver.STEPPED), List.of(3));
  }

  @Test
  void aSlowCaseIsNoHangBesideAKnownOne() {
    ListDriver driver = new ListDriver(numbers -> false);
    driver.subject =
        (numbers, limit) ->
            limit.equals(Supervisor.SHORT_TIME_LIMIT) ? Verdict.HANGS : Verdict.HOLDS;
    driver.knownHangs = Map.of(FaultId.ofHang("runs 99"), "first.check");

    assertThat(search(driver, 10)).isInstanceOf(Outcome.Held.class);
  }
}
