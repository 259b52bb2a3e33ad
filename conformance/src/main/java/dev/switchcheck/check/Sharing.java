package dev.switchcheck.check;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.build.Variant;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.ScheduleParser;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fixed cases of shared-stack.contents. A library that fails one would fail nearly every check
 * for that one reason, so the other families judge it on private stacks.
 */
public final class Sharing {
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

  private Sharing() {}

  private static List<Schedule> onOneStack(String... schedules) {
    return Stream.of(schedules)
        .map(steps -> ScheduleParser.parse("stack A shared=S1 / stack B shared=S1 / " + steps))
        .toList();
  }

  static boolean isBroken(Testbed testbed, Abilities abilities) {
    try (Agent agent = new Agent(testbed.build(Variant.PLAIN), Set.of())) {
      Bench bench = new Bench(Trials.of(Judge.NOTHING_MORE), agent, abilities);
      return Stream.concat(PATHS.stream(), DESTRUCTION.stream())
          .filter(schedule -> Plan.of(schedule, abilities).schedule().equals(schedule))
          .anyMatch(schedule -> bench.afresh(schedule).failed());
    }
  }
}
