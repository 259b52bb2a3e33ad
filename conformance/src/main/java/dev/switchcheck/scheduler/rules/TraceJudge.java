package dev.switchcheck.scheduler.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import java.util.List;
import java.util.Optional;

/**
 * Takes a trace's events in order, and objects to the first that no correct library could cause.
 */
public interface TraceJudge {
  void accept(Event event) throws RuleViolation;

  /**
   * A broken rule.
   *
   * @param seen the number of events up to and with the one that showed it
   * @param isDeath whether the process crashed, hung or exited, with no rule broken before
   * @param expectation absent if that event itself is what is wrong
   */
  record TraceFinding(
      String headline, int seen, boolean isDeath, Optional<Expectation> expectation) {}

  static Optional<TraceFinding> verdict(Trace trace) {
    Script script = trace.script();
    TraceJudge judge = script.comparesCalls() ? new HookParity(script) : new SchedulerModel(script);
    List<Event> events = trace.events();
    for (int i = 0; i < events.size(); i++) {
      try {
        if (events.get(i).kind() == Event.Kind.NOT_CREATED) {
          throw notCreated(script, events.get(i));
        }
        judge.accept(events.get(i));
      } catch (RuleViolation breach) {
        return Optional.of(
            new TraceFinding(
                String.valueOf(breach.getMessage()), i + 1, false, breach.expectation()));
      }
    }
    return reachedItsEnd(trace)
        ? Optional.empty()
        : Optional.of(new TraceFinding(death(trace), events.size(), true, Optional.empty()));
  }

  /** A script may end with tasks that rightly wait for ever; the agent then stops. */
  private static boolean reachedItsEnd(Trace trace) {
    Ending.Reason ending = trace.ending().kind();
    if (trace.events().isEmpty()
        || (ending != Ending.Reason.COMPLETED && ending != Ending.Reason.STOPPED)) {
      return false;
    }
    Event last = trace.events().get(trace.events().size() - 1);
    return last.kind() == Event.Kind.RUN_RETURNED
        || (last.kind() == Event.Kind.IDLE && last.value() == Event.NEVER);
  }

  private static String death(Trace trace) {
    Ending.Reason kind = trace.ending().kind();
    String what =
        kind == Ending.Reason.HUNG ? "hung, or blocked the whole thread," : trace.ending().words();
    return Event.lastCall(trace.events())
        .map(call -> what + " after " + Wording.quote(trace.script().steps().get(call.step())))
        .orElse(what + " before the first step");
  }

  private static RuleViolation notCreated(Script script, Event event) {
    if (event.step() >= script.steps().size() || script.comparesCalls()) {
      return new RuleViolation("sc_spawn failed");
    }
    ScriptStep step = script.steps().get(event.step());
    return new RuleViolation("the adapter could not create what %s needs", Wording.quote(step));
  }
}
