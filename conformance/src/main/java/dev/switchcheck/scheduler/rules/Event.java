package dev.switchcheck.scheduler.rules;

import dev.switchcheck.protocol.TraceRecord;
import java.util.List;
import java.util.Optional;

/**
 * One thing that the runtime's agent saw.
 *
 * @param time virtual microseconds since the script began
 * @param readiness a byte of poll(2) events for each end, as the kernel last gave them
 * @param value a call's result; for {@code IDLE}, the time until which the library asked to wait;
 *     for {@code RUN_RETURNED}, the bytes in use on the heap
 * @param error a call's errno; for {@code RUN_RETURNED}, the number of open descriptors
 * @param detail depends on the step; for {@code IDLE}, when a task last stopped working; for {@code
 *     RUN_RETURNED}, how often a clock was read
 */
public record Event(
    Kind kind, int task, int step, long time, long readiness, long value, int error, long detail) {
  public static final long MS = 1000;
  public static final long NEVER = Long.MAX_VALUE;
  static final int EINTR = 4;
  static final int EAGAIN = 11;

  /** What happened. */
  public enum Kind {
    STARTED,
    CALLED,
    RETURNED,
    FINISHED,
    IDLE,
    RUN_RETURNED,
    NOT_CREATED,
    FRAME_CHANGED,
    PLAIN_RETURNED,
    PLAIN_WAITS,
    HOOKS_FOUND,
    PROBED,
    LIMIT_FOUND,
    INTERRUPTED
  }

  public static Event of(TraceRecord entry) {
    return new Event(
        Kind.values()[entry.kind() - 1],
        entry.lane(),
        entry.step(),
        entry.word(0),
        entry.word(1),
        entry.word(2),
        (int) entry.word(3),
        entry.word(4));
  }

  public static Optional<Event> lastCall(List<Event> events) {
    return events.stream()
        .filter(event -> event.kind == Kind.CALLED)
        .reduce((earlier, later) -> later);
  }

  public boolean namesStep() {
    return kind == Kind.CALLED || kind == Kind.RETURNED;
  }

  int readinessOf(int end) {
    return (int) (readiness >>> (8 * end) & 0xff);
  }
}
