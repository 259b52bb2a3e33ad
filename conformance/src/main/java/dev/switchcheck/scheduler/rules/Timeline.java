package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.ArrayList;
import java.util.List;

/** Tells what happened in a run, in order and with the virtual time. */
public record Timeline(Trace trace) {
  /**
   * The first {@code count} events. A call that returns at once takes one line, and so does a run
   * of idle events.
   */
  public List<String> lines(int count) {
    List<String> lines = new ArrayList<>();
    List<Event> events = trace.events().subList(0, count);
    for (int i = 0; i < count; i++) {
      Event event = events.get(i);
      Event next = events.get(Math.min(i + 1, count - 1));
      String words = words(event);
      if (event.kind() == Event.Kind.CALLED
          && next.kind() == Event.Kind.RETURNED
          && next.step() == event.step()
          && next.time() == event.time()) {
        words += outcome(next);
        i++;
      }
      boolean stillIdle =
          event.kind() == Event.Kind.IDLE && next.kind() == event.kind() && i + 1 < count;
      if (!words.isEmpty() && !stillIdle) {
        lines.add("%10s  %s".formatted(Wording.time(event.time()), words));
      }
    }
    return lines;
  }

  private String words(Event event) {
    String task = event.task() < Slot.TASK.choices() ? Slot.TASK.word(event.task()) : "a task";
    return switch (event.kind()) {
      case STARTED -> task + " starts";
      case CALLED -> step(event).toString();
      case RETURNED -> task + " goes on" + outcome(event);
      case FINISHED -> task + " finishes";
      case IDLE ->
          event.value() == Event.NEVER
              ? "the library waits with no end in sight"
              : "the library waits until " + Wording.time(event.value());
      case INTERRUPTED -> "a signal handler runs";
      case RUN_RETURNED -> "sc_run returns";
      default -> "";
    };
  }

  private String outcome(Event event) {
    ScriptStep step = step(event);
    if (step.verb() == Verb.WAIT) {
      return event.value() == 0 ? ": timed out" : event.value() == 1 ? ": signalled" : "";
    }
    boolean hasResult =
        step.isExtreme()
            || !step.awaitedEnds().isEmpty()
            || trace.script().comparesCalls()
            || event.error() != 0;
    return hasResult ? " = " + Wording.result(event) : "";
  }

  private ScriptStep step(Event event) {
    return trace.script().steps().get(event.step());
  }
}
