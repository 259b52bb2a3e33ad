package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation.Floor;
import dev.switchcheck.agent.Run;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Stack;
import java.util.Comparator;
import java.util.Optional;

/** Rules about what lies at the low end of a stack. */
public final class Floors {
  public static final Judge USABLE = Judge.each(Floor.class, Floors::usable);
  public static final Judge GUARDED = Judge.each(Floor.class, Floors::guarded);
  public static final Judge GUARDED_IF_SHARED =
      Judge.each(
          Floor.class,
          (run, floor) -> guarded(run, floor).filter(any -> run.move(floor).stack().isShared()));
  public static final Judge WIDE_GUARD = GUARDED.or(Judge.each(Floor.class, Floors::wide));

  private Floors() {}

  /** What a passing run shows of the guard's size. */
  public static Optional<String> largestFrameCaught(Run run) {
    return run.all(Floor.class)
        .map(Floor::guardBytes)
        .min(Comparator.naturalOrder())
        .map(
            bytes -> "the guard catches a frame of up to " + bytes + " bytes without stack probes");
  }

  private static Optional<Finding> usable(Run run, Floor floor) {
    Move move = run.move(floor);
    int asked = move.stack().size();
    if (floor.depth() >= asked - Stack.ALLOWANCE) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
            floor,
            "%s can use only %d of the %d bytes that it asked for"
                .formatted(Actors.title(move.actor()), floor.depth(), asked),
            "expected at least %d below its first sp".formatted(asked - Stack.ALLOWANCE),
            "found    " + below(floor)));
  }

  private static Optional<Finding> guarded(Run run, Floor floor) {
    if (floor.kind() == Floor.Kind.GUARD) {
      return Optional.empty();
    }
    Move move = run.move(floor);
    String stack =
        move.stack().isShared()
            ? "shared stack " + Actors.stackName(move.stack().shared())
            : "its stack";
    return Optional.of(
        Finding.of(
            floor,
            "no guard stops %s when it overflows %s".formatted(Actors.title(move.actor()), stack),
            "%d bytes below its first sp it meets %s".formatted(floor.depth(), below(floor))));
  }

  private static Optional<Finding> wide(Run run, Floor floor) {
    int needed = run.arch().probeInterval();
    if (floor.guardBytes() >= needed) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
            floor,
            "a frame of more than %d bytes can step over the guard of %s"
                .formatted(floor.guardBytes(), Actors.title(run.move(floor).actor())),
            "expected a guard of %d bytes, which is what stack probes assume".formatted(needed),
            "found    " + floor.guardBytes()));
  }

  private static String below(Floor floor) {
    return switch (floor.kind()) {
      case GUARD -> "the guard";
      case HEAP_EDGE -> "the start of its block on the heap, and then other blocks";
      case MAPPING_EDGE -> "the start of its mapping, and then whatever happens to be mapped there";
      case DATA_EDGE -> "the program's other static data";
      case HOLE -> "an unmapped hole, which any later mmap may fill";
      case NEIGHBOUR -> "the stack of " + Actors.title(floor.owner());
      case RECORD -> "the library's record of " + Actors.title(floor.owner());
      case NOTHING -> "only more writable memory";
    };
  }
}
