package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Step;
import java.util.HashMap;
import java.util.Map;

/** Holds each hooked call to what the plain call gave, and to how long that would have waited. */
final class Parity implements Judge {
  private final Program program;
  private final Map<Integer, Event> plainResults = new HashMap<>();
  private final Map<Integer, Long> plainWaits = new HashMap<>();
  private Call call;
  private boolean finished;

  Parity(Program program) {
    this.program = program;
    call = new Call(program.steps().get(0), 0, 0);
  }

  @Override
  public void accept(Event event) throws Breach {
    switch (event.kind()) {
      case PLAIN_RETURNED -> plainResults.put(event.step(), event);
      case PLAIN_WAITS -> plainWaits.put(event.step(), event.value() * Event.MS);
      case CALLED -> call = new Call(program.steps().get(event.step()), event.step(), event.time());
      case RETURNED -> compare(event);
      case FINISHED -> finished = true;
      default -> {
        if (!finished
            && (event.kind() == Event.Kind.RUN_RETURNED || event.value() == Event.NEVER)) {
          throw new Breach("%s did not return; the plain call does", call);
        }
      }
    }
  }

  private void compare(Event hooked) throws Breach {
    Event plain = plainResults.get(call.index());
    if (plain == null) {
      throw new Breach(
          "the hooks left the socket of %s in another state than the plain calls", call);
    }
    if (hooked.value() != plain.value() || hooked.error() != plain.error()) {
      throw new Breach(
          "%s returned %s; the plain call returns %s",
          call, Words.result(hooked), Words.result(plain));
    }
    if (hooked.detail() != plain.detail()) {
      throw new Breach("%s %s", call, difference(call.step(), hooked, plain));
    }
    long waited = hooked.time() - call.began();
    long expected = plainWaits.getOrDefault(call.index(), 0L);
    // The task that plays the peer may be late too.
    if (waited <= expected - Event.MS || waited > expected + 2 * Model.LATENESS) {
      throw new Breach(
          "%s took %s; the plain call takes %s", call, Words.time(waited), Words.time(expected));
    }
  }

  private static String difference(Step step, Event hooked, Event plain) {
    return switch (step.verb()) {
      case CALL_POLL ->
          "gave %s; the plain call gives %s"
              .formatted(Words.events(hooked.detail()), Words.events(plain.detail()));
      case CALL_SET_MODE, CALL_ACCEPT ->
          "left F_GETFL with another O_NONBLOCK than the plain calls";
      default -> "moved other bytes than the plain call";
    };
  }
}
