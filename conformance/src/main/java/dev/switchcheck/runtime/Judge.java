package dev.switchcheck.runtime;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.supervisor.Ending;
import java.util.List;
import java.util.Optional;

/**
 * Takes a trace's events in order, and objects to the first that no correct library could cause.
 */
interface Judge {
  void accept(Event event) throws Breach;

  /**
   * A broken rule.
   *
   * @param seen the number of events up to and with the one that showed it
   * @param isDeath whether the process crashed, hung or exited, with no rule broken before
   */
  record Finding(String headline, int seen, boolean isDeath) {}

  static Optional<Finding> verdict(Trace trace) {
    Program program = trace.program();
    Judge judge = program.comparesCalls() ? new Parity(program) : new Model(program);
    List<Event> events = trace.events();
    for (int i = 0; i < events.size(); i++) {
      try {
        if (events.get(i).kind() == Event.Kind.NOT_CREATED) {
          throw notCreated(program, events.get(i));
        }
        judge.accept(events.get(i));
      } catch (Breach breach) {
        return Optional.of(new Finding(String.valueOf(breach.getMessage()), i + 1, false));
      }
    }
    return reachedItsEnd(trace)
        ? Optional.empty()
        : Optional.of(new Finding(death(trace), events.size(), true));
  }

  /** A program may end with tasks that rightly wait for ever; the agent then stops. */
  private static boolean reachedItsEnd(Trace trace) {
    Ending.Kind ending = trace.ending().kind();
    if (trace.events().isEmpty()
        || (ending != Ending.Kind.COMPLETED && ending != Ending.Kind.STOPPED)) {
      return false;
    }
    Event last = trace.events().get(trace.events().size() - 1);
    return last.kind() == Event.Kind.RUN_RETURNED
        || (last.kind() == Event.Kind.IDLE && last.value() == Event.NEVER);
  }

  private static String death(Trace trace) {
    Ending.Kind kind = trace.ending().kind();
    String what =
        kind == Ending.Kind.HUNG ? "hung, or blocked the whole thread," : trace.ending().words();
    return trace.events().stream()
        .filter(event -> event.kind() == Event.Kind.CALLED)
        .reduce((earlier, later) -> later)
        .map(call -> what + " after " + Words.quote(trace.program().steps().get(call.step())))
        .orElse(what + " before the first step");
  }

  private static Breach notCreated(Program program, Event event) {
    if (event.error() != 0) {
      throw new Problem(
          "cannot open a pipe, or a socket on 127.0.0.1: " + Words.errno(event.error()));
    }
    if (event.step() >= program.steps().size() || program.comparesCalls()) {
      return new Breach("sc_spawn failed");
    }
    Step step = program.steps().get(event.step());
    return new Breach("the adapter could not create what %s needs", Words.quote(step));
  }
}
