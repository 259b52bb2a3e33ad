package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation.StackLimit;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.Comparator;
import java.util.Optional;

/** Rules about what lies at the low end of a stack. */
public final class StackLimitRules {
  public static final Judge USABLE = Judge.each(StackLimit.class, StackLimitRules::usable);
  public static final Judge GUARDED = Judge.each(StackLimit.class, StackLimitRules::guarded);
  public static final Judge GUARDED_IF_SHARED =
      Judge.each(
          StackLimit.class,
          (run, limit) -> guarded(run, limit).filter(any -> run.move(limit).stack().isShared()));
  public static final Judge WIDE_GUARD =
      GUARDED.or(Judge.each(StackLimit.class, StackLimitRules::wide));

  static final String LIMIT_ADVICE =
      "if stacks have a largest size by design, add to the manifest:  max-stack-size = ";
  private static final int PAGE = 4096;

  private StackLimitRules() {}

  /** What a passing run shows of the guard's size. */
  public static Optional<String> largestFrameCaught(Run run) {
    return run.all(StackLimit.class)
        .map(StackLimit::guardBytes)
        .min(Comparator.naturalOrder())
        .map(
            bytes -> "the guard catches a frame of up to " + bytes + " bytes without stack probes");
  }

  private static Optional<Finding> usable(Run run, StackLimit limit) {
    Move move = run.move(limit);
    long asked = move.stack().size();
    if (Long.compareUnsigned(limit.depth(), (asked & run.arch().wordMask()) - StackSpec.ALLOWANCE)
        >= 0) {
      return Optional.empty();
    }
    Finding finding =
        Finding.of(
                limit,
                "%s can use only %d of the %s bytes that it asked for"
                    .formatted(Actors.title(move.actor()), limit.depth(), move.stack().sizeWord()),
                "expected all but %d below its first sp".formatted(StackSpec.ALLOWANCE),
                "found    " + below(limit))
            .seenAs(Symptom.Effect.USABLE_STACK);
    long given = (limit.depth() + StackSpec.ALLOWANCE) / PAGE * PAGE;
    boolean capped =
        given > StackSpec.USUAL.size() && Long.compareUnsigned(asked, given + 2 * PAGE) > 0;
    return Optional.of(capped ? finding.withDetail(LIMIT_ADVICE + given) : finding);
  }

  private static Optional<Finding> guarded(Run run, StackLimit limit) {
    if (limit.kind() == StackLimit.Boundary.GUARD) {
      return Optional.empty();
    }
    Move move = run.move(limit);
    String stack =
        move.stack().isShared()
            ? "shared stack " + Actors.stackName(move.stack().shared())
            : "its stack";
    return Optional.of(
        Finding.of(
                limit,
                "no guard stops %s when it overflows %s"
                    .formatted(Actors.title(move.actor()), stack),
                "%d bytes below its first sp it meets %s".formatted(limit.depth(), below(limit)))
            .seenAs(Symptom.Effect.GUARD.of(PAGE)));
  }

  private static Optional<Finding> wide(Run run, StackLimit limit) {
    int needed = run.arch().stack().probeInterval();
    if (limit.guardBytes() >= needed) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
                limit,
                "a frame of more than %d bytes can step over the guard of %s"
                    .formatted(limit.guardBytes(), Actors.title(run.move(limit).actor())),
                "expected a guard of %d bytes, which is what stack probes assume".formatted(needed),
                "found    " + limit.guardBytes())
            .seenAs(Symptom.Effect.GUARD.of(needed)));
  }

  private static String below(StackLimit limit) {
    return switch (limit.kind()) {
      case GUARD -> "the guard";
      case HEAP_EDGE -> "the start of its block on the heap, and then other blocks";
      case MAPPING_EDGE -> "the start of its mapping, and then whatever happens to be mapped there";
      case DATA_EDGE -> "the program's other static data";
      case HOLE -> "an unmapped hole, which any later mmap may fill";
      case NEIGHBOUR -> "the stack of " + Actors.title(limit.owner());
      case RECORD -> "the library's record of " + Actors.title(limit.owner());
      case NOTHING -> "only more writable memory";
    };
  }
}
