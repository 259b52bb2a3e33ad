package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.ONE_BUILD;
import static dev.switchcheck.check.Check.Tag.UNSANITIZED;

import dev.switchcheck.check.Check;
import dev.switchcheck.switching.Prerequisite;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.rules.MemoryRules;
import dev.switchcheck.switching.rules.RegisterRules;
import dev.switchcheck.switching.rules.SignalRules;
import dev.switchcheck.switching.rules.StateRules;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import java.util.List;
import java.util.function.Predicate;

/** The checks on several threads. */
final class ThreadChecks {
  private static final String INDEPENDENT =
      "switchcheck.h: each thread has coroutines of its own, and needs only sc_thread_init.";

  private static final String SHORT_LIFE =
      "root hands over to root2 / root2 resumes A / A finishes";
  private static final int THREADS_ENDED = 160;

  private ThreadChecks() {}

  static List<Check> all() {
    Predicate<Schedule> threaded =
        schedule -> schedule.conditions().lanes() > 1 || schedule.uses(Operation.HAND_OVER);
    Judge disturbed =
        Judge.claiming(Finding.Cause.WRONG_PLACE, Finding.Cause.STACK_CHANGED)
            .when(threaded)
            .or(RegisterRules.FIXED.ownedWhen(threaded));
    ScheduleCheck threads = ScheduleCheck.of(disturbed).suspectedWhen(threaded);
    return List.of(
        Check.recommended(
            "thread.independent",
            "Threads that take turns, in the middle of their coroutines, do not disturb each other.",
            INDEPENDENT,
            threads
                .fixed(
                    "root resumes A / A hands over to root2 / root2 resumes B / B hands over to root / A yields")
                .random(ScheduleFeature.SHARED_STACKS, ScheduleFeature.THREADS)),
        Check.recommended(
                "thread.concurrent",
                "Schedules on several threads at once do not disturb each other.",
                INDEPENDENT,
                threads
                    .fixed(
                        FixedCases.under(
                            FixedCases.ALL_PATHS,
                            RunConditions.ORDINARY.withLanes(2).withSignals(0)))
                    .random(ScheduleFeature.SHARED_STACKS, ScheduleFeature.LANES)
                    .noting(SignalRules::interleavingCutShort))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
            "thread.migration",
            "A suspended coroutine can go on in another thread.",
            "The manifest says migration = true: no thread-local's address may be kept across a switch.",
            ScheduleCheck.of(disturbed.or(StateRules.WAITING_ERRNO))
                .suspectedWhen(threaded)
                .watching(Watch.PROCESS)
                .needing(Prerequisite.MIGRATION)
                .fixed(
                    "root resumes A / A yields / root hands over to root2 / root2 resumes A / A yields / root2 resumes A / A finishes")
                .random(ScheduleFeature.THREADS, ScheduleFeature.MIGRATION)),
        Check.recommended(
                "thread.leaks",
                "Threads that come and go leave neither memory nor mappings behind.",
                "pthread_key_create(3): what a library keeps for a thread, such as spare stacks, is freed when the thread ends.",
                ScheduleCheck.of(MemoryRules.NO_LEAK.when(threaded))
                    .needing(Prerequisite.AGENTS_HEAP)
                    .fixed(
                        FixedCases.under(
                            FixedCases.parse(SHORT_LIFE, "stack A shared=S1 / " + SHORT_LIFE),
                            RunConditions.ORDINARY.withRounds(THREADS_ENDED))))
            .with(ONE_BUILD, UNSANITIZED));
  }
}
