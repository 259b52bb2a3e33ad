package dev.switchcheck.runtime.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** One thing that one task does. There is an argument for each of the verb's slots. */
public record Step(int task, Verb verb, List<Integer> arguments) {
  /** The ends below this belong to pipes. */
  public static final int FIRST_SOCKET_END = 4;

  public static Step of(int task, Verb verb, Integer... arguments) {
    return new Step(task, verb, List.of(arguments));
  }

  public int argument(int index) {
    return arguments.get(index);
  }

  public boolean spawns() {
    return verb == Verb.SPAWN || verb == Verb.SPAWN_SHARED;
  }

  public boolean polls() {
    return verb == Verb.POLL || verb == Verb.POLL_TWO;
  }

  /** The milliseconds after which it must return, or {@link Slot#NONE}. */
  public int timeout() {
    boolean timed = verb == Verb.SLEEP || verb == Verb.WAIT || polls();
    return timed ? argument(arguments.size() - 1) : Slot.NONE;
  }

  long span() {
    return switch (verb) {
      case WORK, CALL_SLEEP -> argument(0);
      case SET_WALL_CLOCK -> 1000L * Math.abs(argument(0));
      default -> Math.max(0, timeout());
    };
  }

  /** The ends that it may wait for. */
  public List<Integer> awaitedEnds() {
    return switch (verb) {
      case POLL, READ, WRITE -> List.of(argument(0));
      case POLL_TWO -> List.of(argument(0), argument(2));
      default -> List.of();
    };
  }

  /** For each awaited end: 0 to read, 1 to write, 2 for either. */
  public int direction(int entry) {
    return polls() ? argument(2 * entry + 1) : verb == Verb.READ ? 0 : 1;
  }

  /** Why it cannot be taken in any program. */
  Optional<String> objection() {
    List<Integer> ends = awaitedEnds();
    if (ends.size() == 2 && ends.get(0).equals(ends.get(1))) {
      return Optional.of("a poll names each end once");
    }
    if (verb == Verb.HANG_UP && argument(0) < FIRST_SOCKET_END) {
      return Optional.of("only a socket can be shut down");
    }
    if (spawns() && argument(0) <= task) {
      return Optional.of("a task spawns only tasks that come later in the alphabet");
    }
    if (verb.part() == Part.HOOKS && task != 0) {
      return Optional.of("only task A makes hooked calls");
    }
    return IntStream.range(0, ends.size())
        .filter(i -> ends.get(i) < FIRST_SOCKET_END && direction(i) != ends.get(i) % 2)
        .mapToObj(i -> Slot.END.word(ends.get(i)) + " is the wrong end of its pipe for that")
        .findFirst();
  }

  Step with(int index, int value) {
    List<Integer> changed = new ArrayList<>(arguments);
    changed.set(index, value);
    return new Step(task, verb, List.copyOf(changed));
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
