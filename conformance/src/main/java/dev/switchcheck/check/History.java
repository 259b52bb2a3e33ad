package dev.switchcheck.check;

import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** What a process has run so far, which a failure in it may depend on. */
final class History {
  /** The newest first, and no more than a replay file could hold. */
  private final Deque<Plan> latest = new ArrayDeque<>();

  private int latestSteps;
  private int size;

  int size() {
    return size;
  }

  void add(Plan plan) {
    size++;
    latest.addFirst(plan);
    latestSteps += plan.moves().size();
    while (latestSteps > Schedule.MOST_STEPS) {
      latestSteps -= latest.removeLast().moves().size();
    }
  }

  /** Looks for a way to make a schedule that failed here fail in a fresh process too. */
  Optional<Attempt> confirm(Bench bench, Schedule schedule) {
    // A fault that needs a filled table shows when the schedule is repeated.
    for (int rounds : new int[] {1, 2, 10 * size}) {
      Attempt again = bench.afresh(schedule.under(schedule.conditions().withRounds(rounds)));
      if (again.failed()) {
        return Optional.of(again);
      }
    }
    // One that needs what others left in a pool shows when their steps come first.
    Schedule joined = schedule;
    int count = 0;
    for (Plan plan : latest) {
      count++;
      joined = joined.after(plan.through(plan.moves().size() - 1)).renamed();
      if (joined.coroutines().size() > Actors.LIMIT - Actors.ROOTS
          || joined.steps().size() > Schedule.MOST_STEPS) {
        break;
      }
      if (Integer.bitCount(count) == 1 || count == latest.size()) {
        Attempt again = bench.afresh(joined);
        if (again.failed()) {
          return Optional.of(again);
        }
      }
    }
    return Optional.empty();
  }
}
