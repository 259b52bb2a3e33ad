package dev.switchcheck.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.ScheduleMix;
import dev.switchcheck.switching.SharedStackCases;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

/** The schedules of a default run of shared-stack.contents hold the rare cases, many times each. */
class RareCasesTest {
  private static final ScheduleMix MIX =
      new ScheduleMix(
          ((ScheduleCheck) Catalog.named(SharedStackCases.CHECK).procedure()).mix().orElseThrow(),
          Abilities.ALL);

  @Provide
  Arbitrary<Schedule> schedules() {
    return JqwikGenerator.arbitrary(MIX, SearchBudget.USUAL_LENGTH);
  }

  @Property(tries = 1000, seed = "1")
  void rareCasesOccur(@ForAll("schedules") Schedule schedule) {
    List<Move> moves =
        Plan.of(schedule, Abilities.ALL).moves().stream()
            .filter(move -> move.number() <= schedule.steps().size())
            .toList();
    Set<Boolean> destroyedOccupants = destructionsOnSharedStacks(moves);

    expect(
        "eviction by a nested resume",
        100,
        moves.stream()
            .anyMatch(
                move -> move.operation() == Operation.RESUME && move.evicted() == move.actor()));
    expect("a suspended occupant is destroyed", 50, destroyedOccupants.contains(true));
    expect("an evicted coroutine is destroyed", 50, destroyedOccupants.contains(false));
    expect("a chain of 16 or more", 5, moves.stream().anyMatch(move -> move.nesting() >= 16));
    expect("32 coroutines or more", 5, schedule.coroutines().size() >= 32);
    expect(
        "frames over half of a stack",
        50,
        moves.stream()
            .anyMatch(
                move ->
                    !Actors.isRoot(move.actor())
                        && move.step().stackBytes() > schedule.stackOf(move.actor()).size() / 2));
    expect("an odd size", 200, moves.stream().anyMatch(move -> move.stack().size() % 2 == 1));
    expect(
        "private and two shared stacks",
        50,
        schedule.stacks().values().stream()
                .map(StackSpec::shared)
                .filter(index -> index < 2)
                .distinct()
                .count()
            == 3);
    assertThat(schedule.coroutines()).hasSizeLessThanOrEqualTo(64);
  }

  @Property(tries = 300, seed = "1")
  void everyGeneratedStepIsPossible(@ForAll("schedules") Schedule schedule) {
    assertThat(Plan.of(schedule, Abilities.ALL).schedule().steps()).isEqualTo(schedule.steps());
  }

  @Test
  void theSameSeedGivesTheSameSchedules() {
    assertThat(firstSchedules(7)).isEqualTo(firstSchedules(7)).isNotEqualTo(firstSchedules(8));
  }

  private static List<Schedule> firstSchedules(long seed) {
    Iterator<Sample<Schedule>> samples = new JqwikGenerator().draw(MIX, SearchBudget.usual(seed));
    return Stream.generate(() -> samples.next().value()).limit(20).toList();
  }

  /** For each suspended coroutine that is destroyed, whether it occupied its shared stack. */
  private static Set<Boolean> destructionsOnSharedStacks(List<Move> moves) {
    Map<Integer, Integer> occupants = new HashMap<>();
    Set<Integer> suspended = new HashSet<>();
    Set<Boolean> seen = new HashSet<>();
    for (Move move : moves) {
      if (move.operation() == Operation.FINISH) {
        suspended.remove(move.actor());
      }
      if (move.operation().switches() && move.stack().isShared()) {
        occupants.put(move.stack().shared(), move.next());
        suspended.add(move.next());
      } else if (move.operation() == Operation.DESTROY
          && suspended.contains(move.step().target())) {
        seen.add(occupants.get(move.stack().shared()) == move.step().target());
      }
    }
    return seen;
  }

  private static void expect(String label, int times, boolean occurs) {
    Statistics.label(label)
        .collect(occurs)
        .coverage(
            coverage -> coverage.check(true).count((Predicate<Integer>) count -> count >= times));
  }
}
