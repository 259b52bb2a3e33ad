package dev.switchcheck.scheduler.script;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** One thing that one task does. There is an argument for each of the verb's slots. */
public record ScriptStep(int task, Verb verb, List<Integer> arguments) {
  /** The ends below this belong to pipes. */
  public static final int FIRST_SOCKET_END = 4;

  private static final int USUAL_DESCRIPTORS = 64;

  public static ScriptStep of(int task, Verb verb, Integer... arguments) {
    return new ScriptStep(task, verb, List.of(arguments));
  }

  public int argument(int index) {
    return arguments.get(index);
  }

  public boolean spawns() {
    return verb == Verb.SPAWN || verb == Verb.SPAWN_SHARED;
  }

  public boolean polls() {
    return verb == Verb.POLL || verb == Verb.POLL_TWO || hasFillers();
  }

  /** Whether it is a poll with a count of entries that can never be ready. */
  public boolean hasFillers() {
    return verb == Verb.POLL_FILLERS || verb == Verb.POLL_MANY;
  }

  public boolean pollsOneEndTwice() {
    return verb == Verb.POLL_TWO && argument(0) == argument(2);
  }

  /** Whether it takes memory, descriptors or epoll's watches away from a call. */
  public boolean makesShortage() {
    return verb.slots().contains(Slot.LACK);
  }

  public boolean movesNoBytes() {
    return verb.slots().contains(Slot.BYTES) && argument(Slot.BYTES) == 0;
  }

  /** Whether its arguments are so unusual that a library may refuse it. */
  public boolean isExtreme() {
    return hasFillers()
        || movesNoBytes()
        || verb == Verb.CROWD
        || verb == Verb.EMPTY_RUN
        || (verb == Verb.OPEN_AT && argument(1) == 0);
  }

  /** The least limit on descriptors under which it can be taken, beyond the few that all need. */
  public int descriptorsNeeded() {
    if (verb.slots().contains(Slot.NUMBER)) {
      return argument(Slot.NUMBER) + 2;
    }
    return hasFillers() ? argument(Slot.COUNT) + USUAL_DESCRIPTORS : 0;
  }

  private int argument(Slot slot) {
    return argument(verb.slots().indexOf(slot));
  }

  /** The milliseconds after which it must return, or {@link Slot#NONE}. */
  public int timeout() {
    boolean timed = verb == Verb.SLEEP || verb == Verb.WAIT || polls();
    return timed ? argument(arguments.size() - 1) : Slot.NONE;
  }

  long span() {
    return switch (verb) {
      case WORK, CALL_SLEEP, INTERRUPT -> argument(0);
      case CROWD -> 1000L * argument(0);
      case SET_WALL_CLOCK -> 1000L * Math.abs(argument(0));
      default -> Math.max(0, timeout());
    };
  }

  /** The ends that it may wait for. */
  public List<Integer> awaitedEnds() {
    return switch (verb) {
      case POLL, POLL_MANY, READ, WRITE -> List.of(argument(0));
      case POLL_TWO -> List.of(argument(0), argument(2));
      default -> List.of();
    };
  }

  /** For each awaited end: 0 to read, 1 to write, 2 for either. */
  public int direction(int entry) {
    return polls() ? argument(2 * entry + 1) : verb == Verb.READ ? 0 : 1;
  }

  /** Why it cannot be taken in any script. */
  Optional<String> objection() {
    List<Integer> ends = awaitedEnds();
    if (verb.feature() == SchedulerFeature.HOOKS && movesNoBytes()) {
      return Optional.of("a hooked call moves at least 1B");
    }
    if (verb == Verb.HANG_UP && argument(0) < FIRST_SOCKET_END) {
      return Optional.of("only a socket can be shut down");
    }
    if (spawns() && argument(0) <= task) {
      return Optional.of("a task spawns only tasks that come later in the alphabet");
    }
    if (verb.feature() == SchedulerFeature.HOOKS && task != 0) {
      return Optional.of("only task A makes hooked calls");
    }
    return IntStream.range(0, ends.size())
        .filter(i -> ends.get(i) < FIRST_SOCKET_END && direction(i) != ends.get(i) % 2)
        .mapToObj(i -> Slot.END.word(ends.get(i)) + " is the wrong end of its pipe for that")
        .findFirst();
  }

  ScriptStep slowed(int factor) {
    int last = arguments.size() - 1;
    boolean timed =
        last >= 0
            && EnumSet.of(Slot.TIME, Slot.SHORT_TIME, Slot.TIMEOUT)
                .contains(verb.slots().get(last));
    return timed && argument(last) > 0 ? with(last, argument(last) * factor) : this;
  }

  ScriptStep with(int index, int value) {
    List<Integer> changed = new ArrayList<>(arguments);
    changed.set(index, value);
    return new ScriptStep(task, verb, List.copyOf(changed));
  }

  /** Its line in a replay file. */
  @Override
  public String toString() {
    StringJoiner line = new StringJoiner(" ").add(Slot.TASK.word(task));
    int next = 0;
    for (String word : verb.form()) {
      boolean blank = word.equals(Verb.BLANK);
      line.add(blank ? verb.slots().get(next).word(argument(next)) : word);
      next += blank ? 1 : 0;
    }
    return line.toString();
  }
}
