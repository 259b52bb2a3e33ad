package dev.switchcheck.scheduler.script;

import static dev.switchcheck.scheduler.script.Slot.ACT;
import static dev.switchcheck.scheduler.script.Slot.BYTES;
import static dev.switchcheck.scheduler.script.Slot.COND;
import static dev.switchcheck.scheduler.script.Slot.DELAY;
import static dev.switchcheck.scheduler.script.Slot.END;
import static dev.switchcheck.scheduler.script.Slot.EVENTS;
import static dev.switchcheck.scheduler.script.Slot.SOCKET;
import static dev.switchcheck.scheduler.script.Slot.TASK;
import static dev.switchcheck.scheduler.script.Slot.TIMEOUT;

import java.util.List;

/** What a step does. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Verb {
  YIELD(SchedulerFeature.TASKS, "yields"),
  SPAWN(SchedulerFeature.TASKS, "spawns _", TASK),
  SPAWN_SHARED(SchedulerFeature.SHARED_STACKS, "spawns _ on _", TASK, Slot.STACK),
  SPIN(SchedulerFeature.TASKS, "spins"),
  SLEEP(SchedulerFeature.TASKS, "sleeps _", Slot.TIME),
  WORK(SchedulerFeature.TASKS, "works _", Slot.SHORT_TIME),
  SET_WALL_CLOCK(SchedulerFeature.TASKS, "moves the wall clock by _", Slot.SHIFT),
  INTERRUPT(SchedulerFeature.TASKS, "has a signal arrive in _", Slot.SHORT_TIME),
  CROWD(SchedulerFeature.TASKS, "runs a crowd of _", Slot.CROWD),
  EMPTY_RUN(SchedulerFeature.TASKS, "starts after an empty run"),
  NEW_THREAD(SchedulerFeature.TASKS, "starts on a new thread"),
  SPAWN_LACKING(SchedulerFeature.TASKS, "starts after a spawn without _", Slot.LACK),
  POLL_LACKING(SchedulerFeature.TASKS, "does its next poll without _", Slot.LACK),
  FORK_HEIR(SchedulerFeature.TASKS, "forks and goes on in the child"),
  FORK_SLEEPER(SchedulerFeature.TASKS, "forks a child that sleeps"),
  WAIT(SchedulerFeature.CONDITIONS, "waits on _ for _", COND, TIMEOUT),
  SIGNAL(SchedulerFeature.CONDITIONS, "signals _", COND),
  BROADCAST(SchedulerFeature.CONDITIONS, "broadcasts _", COND),
  POLL_FILLERS(
      SchedulerFeature.DESCRIPTORS, "polls _ _ entries for _", Slot.COUNT, Slot.FILLER, TIMEOUT),
  POLL(SchedulerFeature.DESCRIPTORS, "polls _ _ for _", END, EVENTS, TIMEOUT),
  POLL_TWO(
      SchedulerFeature.DESCRIPTORS, "polls _ _ and _ _ for _", END, EVENTS, END, EVENTS, TIMEOUT),
  POLL_MANY(
      SchedulerFeature.DESCRIPTORS,
      "polls _ _ behind _ _ entries for _",
      END,
      EVENTS,
      Slot.COUNT,
      Slot.FILLER,
      TIMEOUT),
  READ(SchedulerFeature.DESCRIPTORS, "reads _ _", END, BYTES),
  WRITE(SchedulerFeature.DESCRIPTORS, "writes _ _", END, BYTES),
  CLOSE(SchedulerFeature.DESCRIPTORS, "closes _", END),
  CLOSE_ANYWAY(SchedulerFeature.DESCRIPTORS, "closes _ under its waiters", END),
  VFORK_CLOSE(SchedulerFeature.DESCRIPTORS, "closes _ in a child of vfork", END),
  HANG_UP(SchedulerFeature.DESCRIPTORS, "shuts _ down", END),
  REOPEN(SchedulerFeature.DESCRIPTORS, "reopens _", Slot.CHANNEL),
  OPEN_AT(SchedulerFeature.DESCRIPTORS, "opens _ at number _", Slot.CHANNEL, Slot.NUMBER),
  CALL_SOCKET(SchedulerFeature.HOOKS, "creates _ as _", SOCKET, Slot.SOCKET_KIND),
  CALL_SOCKET_AT(
      SchedulerFeature.HOOKS, "creates _ as _ at number _", SOCKET, Slot.SOCKET_KIND, Slot.NUMBER),
  CALL_CONNECT(SchedulerFeature.HOOKS, "connects _ to _", SOCKET, Slot.TARGET),
  CALL_RECEIVE(
      SchedulerFeature.HOOKS,
      "calls _ _ _ _ until the peer _ at _",
      Slot.RECEIVER,
      SOCKET,
      BYTES,
      Slot.RECEIVE_FLAG,
      ACT,
      DELAY),
  CALL_SEND(
      SchedulerFeature.HOOKS,
      "calls _ _ _ _ until the peer reads at _",
      Slot.SENDER,
      SOCKET,
      Slot.SEND_SIZE,
      Slot.SEND_FLAG,
      DELAY),
  CALL_POLL(
      SchedulerFeature.HOOKS,
      "calls poll _ _ _ until the peer _ at _",
      SOCKET,
      EVENTS,
      Slot.POLL_TIMEOUT,
      ACT,
      DELAY),
  CALL_ACCEPT(SchedulerFeature.HOOKS, "calls accept _ until a peer connects at _", SOCKET, DELAY),
  CALL_SELECT(
      SchedulerFeature.HOOKS,
      "calls select _ _ _ until the peer _ at _",
      SOCKET,
      EVENTS,
      Slot.SELECT_TIMEOUT,
      ACT,
      DELAY),
  CALL_SLEEP(SchedulerFeature.HOOKS, "calls usleep _", Slot.SHORT_TIME),
  CALL_NANOSLEEP(SchedulerFeature.HOOKS, "calls nanosleep _", Slot.DURATION),
  CALL_SET_MODE(SchedulerFeature.HOOKS, "makes _ _", SOCKET, Slot.MODE),
  CALL_SET_TIMEOUT(
      SchedulerFeature.HOOKS, "sets the time-outs of _ to _", SOCKET, Slot.SOCKET_TIMEOUT),
  CALL_DUP(SchedulerFeature.HOOKS, "replaces _ with its dup", SOCKET),
  CALL_CLOSE(SchedulerFeature.HOOKS, "calls close _", SOCKET),
  PEER_SENDS(SchedulerFeature.HOOKS, "has the peer of _ send _", SOCKET, BYTES),
  PEER_CLOSES(SchedulerFeature.HOOKS, "has the peer of _ close", SOCKET);

  /** Stands in a form for the next slot. */
  static final String BLANK = "_";

  private final SchedulerFeature feature;
  private final List<String> form;
  private final List<Slot> slots;

  Verb(SchedulerFeature feature, String form, Slot... slots) {
    this.feature = feature;
    this.form = List.of(form.split(" "));
    this.slots = List.of(slots);
  }

  public SchedulerFeature feature() {
    return feature;
  }

  List<String> form() {
    return form;
  }

  public List<Slot> slots() {
    return slots;
  }
}
