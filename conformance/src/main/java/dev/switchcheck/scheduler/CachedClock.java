package dev.switchcheck.scheduler;

import dev.switchcheck.check.NotRun;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.script.Script;
import java.time.Duration;
import java.util.List;

/**
 * Recognises a library that rereads libc's clock only when real time has passed, as the cycle
 * counter tells it. Virtual time outruns such a library, unless each of its jumps comes with a real
 * pause.
 */
record CachedClock(SchedulerAgent agent) {
  static final String HABIT = "it rereads the clock only when real time has passed";

  /** One task, so that no choice of order is involved. */
  private static final Script PROBE =
      Script.parse("A works 3ms / A sleeps 2ms / ".repeat(12) + "A yields");

  /** Any other library does the same with pauses and without, down to its readings of the clock. */
  boolean isPresent(Duration timeLimit) {
    return !events(Pace.USUAL, timeLimit).equals(events(Pace.PAUSED, timeLimit));
  }

  /** Throws NotRun if the usual pause is too short for this library, so that it proves nothing. */
  void requirePauseIsEnough() {
    if (!times(Pace.PAUSED).equals(times(Pace.LONG_PAUSED))) {
      throw NotRun.skipped(
          "its time cannot be made virtual: %s, and %d ms are not enough"
              .formatted(HABIT, Pace.PAUSED.pauseMs()));
    }
  }

  private List<Long> times(Pace pace) {
    return events(pace, Supervisor.TIME_LIMIT).stream().map(Event::time).toList();
  }

  private List<Event> events(Pace pace, Duration timeLimit) {
    return SchedulerAgent.events(
        agent.supervisor().exchange(SchedulerAgent.encode(PROBE, pace), true, timeLimit),
        PROBE.steps().size());
  }
}
