package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import dev.switchcheck.check.Need;
import dev.switchcheck.check.Trials;
import dev.switchcheck.judge.Arrivals;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Schedule;
import java.util.List;
import java.util.function.Predicate;

/** The checks on several threads. */
final class ThreadChecks {
  private static final String INDEPENDENT =
      "switchcheck.h: each thread has coroutines of its own, and needs only sc_thread_init.";

  private ThreadChecks() {}

  static List<Check> all() {
    Predicate<Schedule> threaded =
        schedule -> schedule.conditions().lanes() > 1 || schedule.uses(Operation.HAND_OVER);
    Judge misled =
        Judge.claiming(Finding.Cause.WRONG_PLACE, Finding.Cause.STACK_CHANGED).or(Arrivals.FIXED);
    Trials threads = Trials.of(misled.when(threaded)).suspectedWhen(threaded);
    return List.of(
        Check.recommended(
            "thread.independent",
            "Threads that take turns, in the middle of their coroutines, do not disturb each other.",
            arch -> INDEPENDENT,
            threads
                .pinned(
                    Cases.parse(
                        "root resumes A / A hands over to root2 / root2 resumes B / B hands over to root / A yields"))
                .random(Ingredient.SHARED_STACKS, Ingredient.THREADS)),
        Check.recommended(
            "thread.concurrent",
            "Schedules on several threads at once do not disturb each other.",
            arch -> INDEPENDENT,
            threads
                .pinned(
                    Cases.under(
                        Cases.ALL_PATHS, List.of(Conditions.ORDINARY.withLanes(2).withSignals(0))))
                .random(Ingredient.SHARED_STACKS, Ingredient.LANES)),
        Check.recommended(
            "thread.migration",
            "A suspended coroutine can go on in another thread.",
            arch ->
                "The manifest says migration = true: no thread-local's address may be kept across a switch.",
            threads
                .needing(Need.MIGRATION)
                .pinned(
                    Cases.parse(
                        "root resumes A / A yields / root hands over to root2 / root2 resumes A / A yields / root2 resumes A / A finishes"))
                .random(Ingredient.THREADS, Ingredient.MIGRATION)));
  }
}
