package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Verb;
import java.util.HashMap;
import java.util.Map;

/** Holds each hooked call to what the plain call gave, and to how long that would have waited. */
final class HookParity implements TraceJudge {
  private final Script script;
  private final Map<Integer, Event> plainResults = new HashMap<>();
  private final Map<Integer, Long> plainWaits = new HashMap<>();
  private PendingCall call;
  private boolean finished;

  /** After a refusal the two passes differ, and only a crash or a hang counts. */
  private boolean refused;

  HookParity(Script script) {
    this.script = script;
    call = new PendingCall(script.steps().get(0), 0, 0);
  }

  @Override
  public void accept(Event event) throws RuleViolation {
    if (refused) {
      return;
    }
    switch (event.kind()) {
      case PLAIN_RETURNED -> plainResults.put(event.step(), event);
      case PLAIN_WAITS -> plainWaits.put(event.step(), event.value() * Event.MS);
      case CALLED ->
          call = new PendingCall(script.steps().get(event.step()), event.step(), event.time());
      case RETURNED -> compare(event);
      case FINISHED -> finished = true;
      default -> {
        if (!finished
            && (event.kind() == Event.Kind.RUN_RETURNED || event.value() == Event.NEVER)) {
          throw new RuleViolation("%s did not return; the plain call does", call)
              .expecting(call.toReturnAt(call.began() + plainWaits.getOrDefault(call.index(), 0L)));
        }
      }
    }
  }

  private void compare(Event hooked) throws RuleViolation {
    Event plain = plainResults.get(call.index());
    if (plain == null) {
      throw new RuleViolation(
          "the hooks left the socket of %s in another state than the plain calls", call);
    }
    refused =
        script.has(Verb.CALL_SOCKET_AT)
            && hooked.value() < 0
            && plain.value() >= 0
            && hooked.error() != Event.EAGAIN;
    if (refused) {
      return;
    }
    if (hooked.value() != plain.value() || hooked.error() != plain.error()) {
      throw new RuleViolation(
          "%s returned %s; the plain call returns %s",
          call, Wording.result(hooked), Wording.result(plain));
    }
    if (hooked.detail() != plain.detail()) {
      throw new RuleViolation("%s %s", call, difference(call.step(), hooked, plain));
    }
    long waited = hooked.time() - call.began();
    long expected = plainWaits.getOrDefault(call.index(), 0L);
    // The task that plays the peer may be late too.
    if (waited <= expected - Event.MS || waited > expected + 2 * SchedulerModel.LATENESS) {
      throw new RuleViolation(
              "%s took %s; the plain call takes %s",
              call, Wording.time(waited), Wording.time(expected))
          .expecting(
              waited < expected ? call.toWait(expected) : call.toReturnAt(call.began() + expected));
    }
  }

  private static String difference(ScriptStep step, Event hooked, Event plain) {
    return switch (step.verb()) {
      case CALL_POLL ->
          "gave %s; the plain call gives %s"
              .formatted(Wording.events(hooked.detail()), Wording.events(plain.detail()));
      case CALL_SELECT ->
          (hooked.detail() & ChannelModel.ERROR) != 0
              ? "left in its time-out neither the whole time nor the rest of it"
              : "selected %s; the plain call selects %s"
                  .formatted(Wording.events(hooked.detail()), Wording.events(plain.detail()));
      case CALL_NANOSLEEP -> "blocked the whole thread: a task that was ready got no turn";
      case CALL_SET_MODE, CALL_ACCEPT ->
          "left F_GETFL with another O_NONBLOCK than the plain calls";
      default -> "moved other bytes than the plain call";
    };
  }
}
