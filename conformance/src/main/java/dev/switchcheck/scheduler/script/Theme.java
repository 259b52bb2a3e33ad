package dev.switchcheck.scheduler.script;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the scripts of a check are about, from the plainest theme to the most special. */
public enum Theme {
  TASKS,
  TIMEOUTS,
  CONDITIONS,
  POLL,
  STREAMS,
  WAITERS,
  FAIRNESS,
  BUSY,
  WALL_CLOCK,
  CLOSE,
  SHARED_STACKS,
  HOOKS,
  CONNECT,
  SIGNALS,
  EXTREMES,
  HIGH_NUMBERS,
  LEAKS,
  TIMED_CALLS,
  THREADS,
  FORK,
  SHORTAGES;

  /** The one theme that a shrunk script is about: the most special that it still needs. */
  public static Theme of(Script script) {
    return Stream.of(values())
        .filter(theme -> theme.covers(script))
        .reduce(TASKS, (plainer, later) -> later);
  }

  /** The others have only fixed cases. */
  public boolean hasRandomScripts() {
    return switch (this) {
      case CONNECT, EXTREMES, HIGH_NUMBERS, LEAKS, TIMED_CALLS, THREADS, FORK, SHORTAGES -> false;
      default -> true;
    };
  }

  /** Whether the rounds of its scripts are compared for what the process holds. */
  public boolean countsLeaks() {
    return this == LEAKS || this == THREADS;
  }

  /** Its share of --tries. A disturbance from outside has few ways to matter, so half will do. */
  public int randomScripts(int tries) {
    if (this == WALL_CLOCK || this == SIGNALS) {
      return tries - tries / 2;
    }
    return hasRandomScripts() ? tries : 0;
  }

  /** The features that its random scripts use if the subject has them. */
  public List<SchedulerFeature> optionalFeatures() {
    return switch (this) {
      case FAIRNESS, TIMEOUTS, WALL_CLOCK, BUSY, SHARED_STACKS, SIGNALS ->
          List.of(SchedulerFeature.CONDITIONS, SchedulerFeature.DESCRIPTORS);
      default -> List.of();
    };
  }

  private boolean covers(Script script) {
    Stream<ScriptStep> steps = script.steps().stream();
    return switch (this) {
      case TASKS -> true;
      case TIMEOUTS -> steps.anyMatch(step -> step.timeout() != Slot.NONE);
      case CONDITIONS -> script.has(Verb.WAIT);
      case POLL -> steps.anyMatch(ScriptStep::polls);
      case STREAMS -> script.has(Verb.READ) || (script.has(Verb.WRITE) && !POLL.covers(script));
      case WAITERS -> sharesAnEnd(script);
      case FAIRNESS -> script.has(Verb.SPIN);
      case BUSY -> script.has(Verb.WORK);
      case WALL_CLOCK -> script.has(Verb.SET_WALL_CLOCK);
      case CLOSE -> script.has(Verb.CLOSE_ANYWAY) || script.has(Verb.REOPEN);
      case SHARED_STACKS -> script.has(Verb.SPAWN_SHARED);
      case HOOKS -> script.comparesCalls();
      case CONNECT -> script.steps().get(script.steps().size() - 1).verb() == Verb.CALL_CONNECT;
      case SIGNALS -> script.has(Verb.INTERRUPT);
      case EXTREMES -> steps.anyMatch(ScriptStep::isExtreme);
      case HIGH_NUMBERS ->
          steps.anyMatch(step -> step.verb().slots().contains(Slot.NUMBER) && !step.isExtreme());
      case LEAKS -> false; // Any script can leak, and only the check with this theme looks.
      case TIMED_CALLS -> script.has(Verb.CALL_SELECT) || script.has(Verb.CALL_NANOSLEEP);
      case THREADS -> script.has(Verb.NEW_THREAD);
      case FORK ->
          Stream.of(Verb.FORK_HEIR, Verb.FORK_SLEEPER, Verb.VFORK_CLOSE).anyMatch(script::has);
      case SHORTAGES -> steps.anyMatch(ScriptStep::makesShortage);
    };
  }

  private static boolean sharesAnEnd(Script script) {
    Map<Integer, Integer> firstWaiters = new HashMap<>();
    for (ScriptStep step : script.steps()) {
      for (int end : step.awaitedEnds()) {
        if (firstWaiters.computeIfAbsent(end, any -> step.task()) != step.task()) {
          return true;
        }
      }
    }
    return false;
  }
}
