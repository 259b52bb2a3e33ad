package dev.switchcheck.judge;

import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Values;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says whose value a word is. */
final class Provenance {
  private static final Map<Long, String> JUNK =
      Map.of(
          Values.UNWRITTEN, "memory that nothing has written",
          Values.FREED, "freed memory",
          Values.SIGNAL_FRAME, "part of a signal frame",
          Values.FILL, "written by a coroutine as it used up its stack",
          Values.FENCE, "from just outside a block of memory");

  private Provenance() {}

  static List<String> compare(Run run, long expected, long found) {
    String remark =
        whose(run, found)
            .or(() -> halves(expected, found))
            .map(text -> "  (" + text + ")")
            .orElse("");
    return List.of(
        "expected 0x%016x".formatted(expected), "found    0x%016x".formatted(found) + remark);
  }

  static String value(Run run, long word) {
    return "0x%x".formatted(word) + whose(run, word).map(text -> " (" + text + ")").orElse("");
  }

  private static Optional<String> halves(long expected, long found) {
    return (int) expected == (int) found
        ? Optional.of("only the low 32 bits survived")
        : Optional.empty();
  }

  static Optional<String> whose(Run run, long word) {
    Values.Origin origin = Values.originOf(word);
    List<Move> moves = run.plan().moves();
    if (origin.lane() >= run.plan().schedule().conditions().lanes()
        || origin.step() >= moves.size()) {
      return Optional.ofNullable(JUNK.get(word));
    }
    String copy = origin.lane() == run.lane() ? "" : " on another thread";
    String who =
        (Actors.isRoot(origin.actor()) ? Actors.title(origin.actor()) : Actors.name(origin.actor()))
            + copy;
    if (origin.slot() == Values.ARGUMENT) {
      return Optional.of("the entry argument of " + who);
    }
    Move move = moves.get(origin.step());
    if (origin.actor() != move.actor() && origin.actor() != move.next()) {
      return Optional.empty();
    }
    return Optional.of(
        "what %s put in %s at step %d".formatted(who, place(run, origin.slot()), move.number()));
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
      case Values.EXCEPTION -> "its exception";
      default -> "its stack frame";
    };
  }
}
