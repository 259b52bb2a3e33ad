package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.runtime.program.Verb;
import java.util.ArrayList;
import java.util.List;

/** Tells what happened in a run, in order and with the virtual time. */
record Timeline(Trace trace) {
  /** The first {@code count} events. A call that returns at once takes one line, as does a lull. */
  List<String> lines(int count) {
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
      boolean lullGoesOn =
          event.kind() == Event.Kind.IDLE && next.kind() == event.kind() && i + 1 < count;
      if (!words.isEmpty() && !lullGoesOn) {
        lines.add("%10s  %s".formatted(Words.time(event.time()), words));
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
              : "the library waits until " + Words.time(event.value());
      case RUN_RETURNED -> "sc_run returns";
      default -> "";
    };
  }

  private String outcome(Event event) {
    Step step = step(event);
    if (step.verb() == Verb.WAIT) {
      return event.value() == 0 ? ": timed out" : event.value() == 1 ? ": signalled" : "";
    }
    boolean hasResult =
        !step.awaitedEnds().isEmpty() || trace.program().comparesCalls() || event.error() != 0;
    return hasResult ? " = " + Words.result(event) : "";
  }

  private Step step(Event event) {
    return trace.program().steps().get(event.step());
  }
}
