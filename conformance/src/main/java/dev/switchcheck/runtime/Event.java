package dev.switchcheck.runtime;

import dev.switchcheck.supervisor.Entry;

/**
 * One thing that the runtime's agent saw.
 *
 * @param time virtual microseconds since the program began
 * @param readiness a byte of poll(2) events for each end, as the kernel last gave them
 * @param value a call's result; for {@code IDLE}, the time until which the library asked to wait
 * @param detail depends on the step; for {@code IDLE}, when a task last stopped working
 */
record Event(
    Kind kind, int task, int step, long time, long readiness, long value, int error, long detail) {
  static final long MS = 1000;
  static final long NEVER = Long.MAX_VALUE;

  /** The order is that of sca_event in runtime.h. */
  enum Kind {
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
    PROBED
  }

  static Event of(Entry entry) {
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

  int readinessOf(int end) {
    return (int) (readiness >>> (8 * end) & 0xff);
  }
}
