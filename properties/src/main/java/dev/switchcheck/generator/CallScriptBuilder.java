package dev.switchcheck.generator;

import static dev.switchcheck.generator.Uniform.among;
import static dev.switchcheck.generator.Uniform.below;
import static dev.switchcheck.generator.Uniform.listOf;
import static dev.switchcheck.generator.Uniform.onceIn;

import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Turns choices into libc calls on two sockets, which are in any state and most often connected.
 */
final class CallScriptBuilder {
  private static final List<Verb> VERBS =
      List.of(
          Verb.CALL_RECEIVE,
          Verb.CALL_RECEIVE,
          Verb.CALL_RECEIVE,
          Verb.CALL_RECEIVE,
          Verb.CALL_RECEIVE,
          Verb.CALL_SEND,
          Verb.CALL_SEND,
          Verb.CALL_SEND,
          Verb.CALL_POLL,
          Verb.CALL_POLL,
          Verb.CALL_SOCKET,
          Verb.CALL_SOCKET,
          Verb.CALL_CONNECT,
          Verb.CALL_ACCEPT,
          Verb.CALL_SLEEP,
          Verb.CALL_SET_MODE,
          Verb.CALL_SET_TIMEOUT,
          Verb.CALL_SET_TIMEOUT,
          Verb.CALL_DUP,
          Verb.CALL_CLOSE,
          Verb.PEER_SENDS,
          Verb.PEER_SENDS,
          Verb.PEER_CLOSES);
  private static final List<Integer> AMOUNTS = List.of(1, 2, 10, 100, 1000);
  private static final int UNIX = 0;
  private static final int TCP = 1;
  private static final int LISTENER = 2;
  private static final int MOST_SLOTS = 6;

  /** A multiple of the number of names in every slot. */
  private static final int PICKS = 60;

  /** One call. Each slot that names something takes a pick, modulo its number of names. */
  private record CallChoice(
      Verb verb, boolean secondSocket, int amount, List<Integer> picks, SocketChoice socket) {}

  /** A socket for a call that needs a new one; {@code setUp} is a call to make on it first. */
  private record SocketChoice(
      int kind, Optional<Verb> setUp, boolean unconnected, int refusalPerTen) {}

  private final List<ScriptStep> steps = new ArrayList<>();
  private final boolean[] created = new boolean[Slot.SOCKET.choices()];

  private CallScriptBuilder() {}

  static Arbitrary<Script> scripts(int length) {
    Arbitrary<Optional<Verb>> setUp =
        Combinators.combine(onceIn(4), among(List.of(Verb.CALL_SET_MODE, Verb.CALL_SET_TIMEOUT)))
            .as((made, verb) -> Optional.of(verb).filter(any -> made));
    Arbitrary<SocketChoice> socket =
        Combinators.combine(
                below(8).map(value -> Math.max(UNIX, value - 5)), setUp, onceIn(10), below(10))
            .as(SocketChoice::new);
    Arbitrary<CallChoice> call =
        Combinators.combine(
                among(VERBS),
                onceIn(4),
                among(AMOUNTS),
                below(PICKS).list().ofSize(MOST_SLOTS),
                socket)
            .as(CallChoice::new);
    return listOf(call, length).map(CallScriptBuilder::build);
  }

  private static Script build(List<CallChoice> choices) {
    CallScriptBuilder builder = new CallScriptBuilder();
    choices.forEach(builder::take);
    return Script.of(builder.steps.stream().limit(Script.MOST_STEPS).toList());
  }

  private void take(CallChoice call) {
    int socket = call.secondSocket() ? 1 : 0;
    if (call.verb() != Verb.CALL_SOCKET && created[socket]) {
      add(call.verb(), socket, call);
      return;
    }
    created[socket] = true;
    int kind = call.socket().kind();
    steps.add(ScriptStep.of(0, Verb.CALL_SOCKET, socket, kind));
    call.socket().setUp().ifPresent(verb -> add(verb, socket, call));
    if (kind == LISTENER) {
      add(Verb.CALL_ACCEPT, socket, call);
    } else if (!call.socket().unconnected()) {
      int refused = call.socket().refusalPerTen() >= (kind == TCP ? 5 : 9) ? 1 : 0;
      steps.add(ScriptStep.of(0, Verb.CALL_CONNECT, socket, 2 * kind + refused));
    }
  }

  private void add(Verb verb, int socket, CallChoice call) {
    List<Integer> arguments = new ArrayList<>();
    for (Slot slot : verb.slots()) {
      int pick = call.picks().get(arguments.size());
      arguments.add(
          switch (slot) {
            case SOCKET -> socket;
            case BYTES, SHORT_TIME -> call.amount();
            case ACT, SEND_FLAG -> pick % 4 / 3;
            default -> pick % slot.choices();
          });
    }
    steps.add(new ScriptStep(0, verb, arguments));
  }
}
