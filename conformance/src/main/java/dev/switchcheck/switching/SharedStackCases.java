package dev.switchcheck.switching;

import dev.switchcheck.check.CheckContext;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.rules.MemoryRules;
import dev.switchcheck.switching.rules.SharedStackRules;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleParser;
import java.util.List;
import java.util.stream.Stream;

/**
 * The fixed cases of shared-stack.contents. A library that fails one would fail nearly every check
 * for that one reason, so the other families judge it on private stacks.
 */
public final class SharedStackCases {
  public static final String CHECK = "shared-stack.contents";

  public static final List<Schedule> PATHS =
      onOneStack(
          "root resumes A / A yields / root resumes A / A yields / root resumes B / B yields / root resumes A / A finishes / root resumes B",
          "root resumes A / A resumes B / B yields / A resumes B / B finishes / A yields",
          "root resumes A / A transfers to B / B transfers to A / A yields");

  /** The occupant is destroyed, then a coroutine that is not, each with another still to run. */
  public static final List<Schedule> DESTRUCTION =
      onOneStack(
          "root resumes A / A yields / root resumes B / B yields / root destroys B / root resumes A",
          "root resumes A / A yields / root destroys A / root resumes B",
          "root resumes A / A yields / root resumes B / B yields / root destroys A / root resumes B");

  /** The check's rule, without its cases. On private stacks it adds nothing to any other check. */
  public static final ScheduleCheck CONTENTS =
      ScheduleCheck.of(
              SharedStackRules.CONTENTS.or(MemoryRules.RECORDS_INTACT.when(Schedule::sharesStacks)))
          .watching(Watch.MEMORY);

  /** For a schedule that is known to pass on private stacks. */
  static final ScheduleCheck SYMPTOMS =
      ScheduleCheck.of(CONTENTS.judge().or(SharedStackRules.EVICTED_KEEP_REGISTERS))
          .watching(Watch.MEMORY);

  private SharedStackCases() {}

  private static List<Schedule> onOneStack(String... schedules) {
    return Stream.of(schedules)
        .map(steps -> ScheduleParser.parse("stack A shared=S1 / stack B shared=S1 / " + steps))
        .toList();
  }

  static boolean areBroken(CheckContext context) {
    ScheduleCheck check =
        ScheduleCheck.of(Judge.NOTHING_MORE)
            .needing(Prerequisite.SHARED_STACKS)
            .fixed(PATHS)
            .fixed(DESTRUCTION);
    try (ScheduleDriver driver = check.open(context)) {
      return driver.fixedCases().stream().anyMatch(schedule -> driver.runAlone(schedule).failed());
    }
  }
}
