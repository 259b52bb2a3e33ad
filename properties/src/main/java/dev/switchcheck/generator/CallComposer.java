package dev.switchcheck.generator;

import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.runtime.program.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Turns wishes into libc calls on two sockets, which are in any state and most often connected. */
final class CallComposer {
  private static final List<Verb> MENU =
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

  private final List<Step> steps = new ArrayList<>();
  private final boolean[] created = new boolean[Slot.SOCKET.choices()];

  private CallComposer() {}

  static Program compose(List<Wish> wishes) {
    CallComposer composer = new CallComposer();
    wishes.forEach(composer::grant);
    return Program.of(composer.steps.stream().limit(Program.MOST_STEPS).toList());
  }

  private void grant(Wish wish) {
    SplittableRandom random = new SplittableRandom(wish.shape());
    int socket = wish.pick() % 4 / 3;
    Verb verb = MENU.get(wish.kind() % MENU.size());
    if (verb == Verb.CALL_SOCKET || !created[socket]) {
      create(socket, random);
    } else {
      add(verb, socket, random);
    }
  }

  private void create(int socket, SplittableRandom random) {
    created[socket] = true;
    int kind = Math.max(UNIX, random.nextInt(8) - 5);
    steps.add(Step.of(0, Verb.CALL_SOCKET, socket, kind));
    if (random.nextInt(4) == 0) {
      add(random.nextBoolean() ? Verb.CALL_SET_MODE : Verb.CALL_SET_TIMEOUT, socket, random);
    }
    if (kind == LISTENER) {
      add(Verb.CALL_ACCEPT, socket, random);
    } else if (random.nextInt(10) != 0) {
      int refused = random.nextInt(kind == TCP ? 2 : 10) == 0 ? 1 : 0;
      steps.add(Step.of(0, Verb.CALL_CONNECT, socket, 2 * kind + refused));
    }
  }

  private void add(Verb verb, int socket, SplittableRandom random) {
    List<Integer> arguments =
        verb.slots().stream()
            .map(
                slot ->
                    switch (slot) {
                      case SOCKET -> socket;
                      case BYTES, SHORT_TIME -> AMOUNTS.get(random.nextInt(AMOUNTS.size()));
                      case ACT, SEND_FLAG -> random.nextInt(4) / 3;
                      default -> random.nextInt(slot.choices());
                    })
            .toList();
    steps.add(new Step(0, verb, arguments));
  }
}
