package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** Says whose value a word is. */
final class ValueOrigins {
  private static final int SIGBUS = 7;
  private static final long NEAR_NULL = 1 << 20;
  private static final Map<Long, String> JUNK =
      Map.of(
          Values.UNWRITTEN, "memory that nothing has written",
          Values.FREED, "freed memory",
          Values.SIGNAL_FRAME, "part of a signal frame",
          Values.FILL, "written by a coroutine as it used up its stack",
          Values.FENCE, "from just outside a block of memory");

  private ValueOrigins() {}

  /** Shows the bits of two values that are in the mask. */
  static List<String> compare(Run run, long expected, long found, long mask) {
    String remark =
        whose(run, found, mask)
            .or(() -> halves(expected, found))
            .map(text -> "  (" + text + ")")
            .orElse("");
    String digits = mask >>> Integer.SIZE == 0 ? "0x%08x" : "0x%016x";
    return List.of(
        "expected " + digits.formatted(expected & mask),
        "found    " + digits.formatted(found & mask) + remark);
  }

  static String value(Run run, long word) {
    return "0x%x".formatted(word)
        + whose(run, word, run.arch().wordMask()).map(text -> " (" + text + ")").orElse("");
  }

  static String faultAddress(Run run, long address) {
    if (run.ending().code() == SIGBUS && address % Integer.BYTES != 0) {
      return "the address is misaligned: is the top of the stack rounded down?";
    }
    if (whose(run, address, run.arch().wordMask()).isPresent() || Math.abs(address) < NEAR_NULL) {
      return "address " + value(run, address);
    }
    return run.arch().wordBytes() == Long.BYTES && address >>> Integer.SIZE == 0
        ? "the address has only 32 bits: was a pointer cut short?"
        : "the address is not mapped, or is protected";
  }

  private static Optional<String> halves(long expected, long found) {
    return (int) expected == (int) found
        ? Optional.of("only the low 32 bits survived")
        : Optional.empty();
  }

  private static Optional<String> whose(Run run, long word, long mask) {
    LongPredicate matches = value -> (int) mask == -1 && ((value ^ word) & mask) == 0;
    Optional<String> junk = JUNK.keySet().stream().filter(matches::test).findFirst().map(JUNK::get);
    Values.Origin origin = Values.originOf(word & mask);
    if (junk.isPresent() || origin.lane() >= run.plan().schedule().conditions().lanes()) {
      return junk;
    }
    Predicate<Integer> made =
        actor -> matches.test(Values.of(origin.lane(), actor, origin.step(), origin.slot()));
    String copy = origin.lane() == run.lane() ? "" : " on another thread";
    if (origin.slot() == Values.ARGUMENT) {
      return Optional.of(origin.step())
          .filter(actor -> actor < Actors.LIMIT)
          .filter(made)
          .map(actor -> "the entry argument of " + name(actor) + copy);
    }
    if (origin.step() >= run.plan().moves().size()) {
      return Optional.empty();
    }
    Move move = run.plan().move(origin.step());
    boolean atEntry = origin.slot() >= Values.BASE && origin.slot() < Values.LOCAL;
    return Optional.of(atEntry ? move.next() : move.actor())
        .filter(made)
        .map(
            actor ->
                "what %s put in %s at step %d"
                    .formatted(name(actor) + copy, place(run, origin.slot()), move.number()));
  }

  private static String name(int actor) {
    return Actors.isRoot(actor) ? Actors.title(actor) : Actors.name(actor);
  }

  private static String place(Run run, int slot) {
    if (slot < run.arch().calleeSaved().size()) {
      return run.arch().calleeSaved().get(slot).name();
    }
    if (slot >= Values.LOCAL && slot < Values.FRAME) {
      return "a local variable";
    }
    return switch (slot) {
      case Values.THREAD_LOCAL -> "the thread-local";
      case Values.LAZY_SAVE -> "ZA";
      case Values.EXCEPTION -> "its exception";
      default -> "its stack frame";
    };
  }
}
