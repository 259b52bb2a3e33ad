package dev.switchcheck.runtime.program;

import static dev.switchcheck.runtime.program.Slot.ACT;
import static dev.switchcheck.runtime.program.Slot.BYTES;
import static dev.switchcheck.runtime.program.Slot.COND;
import static dev.switchcheck.runtime.program.Slot.DELAY;
import static dev.switchcheck.runtime.program.Slot.END;
import static dev.switchcheck.runtime.program.Slot.EVENTS;
import static dev.switchcheck.runtime.program.Slot.SOCKET;
import static dev.switchcheck.runtime.program.Slot.TASK;
import static dev.switchcheck.runtime.program.Slot.TIMEOUT;

import java.util.List;

/** What a step does. The order is that of sca_verb in runtime.h. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Verb {
  YIELD(Part.TASKS, "yields"),
  SPAWN(Part.TASKS, "spawns _", TASK),
  SPAWN_SHARED(Part.SHARED_STACKS, "spawns _ on _", TASK, Slot.STACK),
  SPIN(Part.TASKS, "spins"),
  SLEEP(Part.TASKS, "sleeps _", Slot.TIME),
  WORK(Part.TASKS, "works _", Slot.SHORT_TIME),
  SET_WALL_CLOCK(Part.TASKS, "moves the wall clock by _", Slot.SHIFT),
  WAIT(Part.CONDITIONS, "waits on _ for _", COND, TIMEOUT),
  SIGNAL(Part.CONDITIONS, "signals _", COND),
  BROADCAST(Part.CONDITIONS, "broadcasts _", COND),
  POLL(Part.DESCRIPTORS, "polls _ _ for _", END, EVENTS, TIMEOUT),
  POLL_TWO(Part.DESCRIPTORS, "polls _ _ and _ _ for _", END, EVENTS, END, EVENTS, TIMEOUT),
  READ(Part.DESCRIPTORS, "reads _ _", END, BYTES),
  WRITE(Part.DESCRIPTORS, "writes _ _", END, BYTES),
  CLOSE(Part.DESCRIPTORS, "closes _", END),
  CLOSE_ANYWAY(Part.DESCRIPTORS, "closes _ under its waiters", END),
  HANG_UP(Part.DESCRIPTORS, "shuts _ down", END),
  REOPEN(Part.DESCRIPTORS, "reopens _", Slot.CHANNEL),
  CALL_SOCKET(Part.HOOKS, "creates _ as _", SOCKET, Slot.SOCKET_KIND),
  CALL_CONNECT(Part.HOOKS, "connects _ to _", SOCKET, Slot.TARGET),
  CALL_RECEIVE(
      Part.HOOKS,
      "calls _ _ _ _ until the peer _ at _",
      Slot.RECEIVER,
      SOCKET,
      BYTES,
      Slot.RECEIVE_FLAG,
      ACT,
      DELAY),
  CALL_SEND(
      Part.HOOKS,
      "calls _ _ _ _ until the peer reads at _",
      Slot.SENDER,
      SOCKET,
      Slot.SEND_SIZE,
      Slot.SEND_FLAG,
      DELAY),
  CALL_POLL(
      Part.HOOKS,
      "calls poll _ _ _ until the peer _ at _",
      SOCKET,
      EVENTS,
      Slot.POLL_TIMEOUT,
      ACT,
      DELAY),
  CALL_ACCEPT(Part.HOOKS, "calls accept _ until a peer connects at _", SOCKET, DELAY),
  CALL_SLEEP(Part.HOOKS, "calls usleep _", Slot.SHORT_TIME),
  CALL_SET_MODE(Part.HOOKS, "makes _ _", SOCKET, Slot.MODE),
  CALL_SET_TIMEOUT(Part.HOOKS, "sets the time-outs of _ to _", SOCKET, Slot.SOCKET_TIMEOUT),
  CALL_DUP(Part.HOOKS, "replaces _ with its dup", SOCKET),
  CALL_CLOSE(Part.HOOKS, "calls close _", SOCKET),
  PEER_SENDS(Part.HOOKS, "has the peer of _ send _", SOCKET, BYTES),
  PEER_CLOSES(Part.HOOKS, "has the peer of _ close", SOCKET);

  /** Stands in a form for the next slot. */
  static final String BLANK = "_";

  private final Part part;
  private final List<String> form;
  private final List<Slot> slots;

  Verb(Part part, String form, Slot... slots) {
    this.part = part;
    this.form = List.of(form.split(" "));
    this.slots = List.of(slots);
  }

  public Part part() {
    return part;
  }

  List<String> form() {
    return form;
  }

  public List<Slot> slots() {
    return slots;
  }
}
