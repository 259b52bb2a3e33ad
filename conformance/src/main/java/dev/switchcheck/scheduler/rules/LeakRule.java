package dev.switchcheck.scheduler.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Compares what the process holds after each round of one script. */
public final class LeakRule {
  /** The fewest that tell a leak from a pool which fills up. */
  public static final int ROUNDS = 80;

  /** Less than any block of malloc's. */
  static final int LEAST_BYTES = 8;

  private final List<Event> ends = new ArrayList<>();

  /** Takes the trace of the next round, which broke no other rule. */
  public Optional<TraceJudge.TraceFinding> afterRound(Trace trace) {
    List<Event> events = trace.events();
    ends.add(events.get(events.size() - 1));
    if (ends.size() != ROUNDS
        || ends.stream().anyMatch(end -> end.kind() != Event.Kind.RUN_RETURNED)) {
      return Optional.empty();
    }
    return growth(Event::error, 1, "descriptor(s)")
        .or(() -> growth(Event::value, LEAST_BYTES, "bytes of heap"))
        .map(
            headline ->
                new TraceJudge.TraceFinding(headline, events.size(), false, Optional.empty()));
  }

  /** A leak is still growing in both of the last two quarters. */
  private Optional<String> growth(ToLongFunction<Event> held, int least, String what) {
    int quarter = ROUNDS / 4;
    long half = held.applyAsLong(ends.get(2 * quarter - 1));
    long later = held.applyAsLong(ends.get(3 * quarter - 1));
    long last = held.applyAsLong(ends.get(ROUNDS - 1));
    long each = Math.min(later - half, last - later) / quarter;
    return each < least
        ? Optional.empty()
        : Optional.of("each round leaks about %d %s".formatted(each, what));
  }
}
