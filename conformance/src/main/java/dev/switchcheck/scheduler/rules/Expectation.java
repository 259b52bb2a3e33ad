package dev.switchcheck.scheduler.rules;

/**
 * What a violation says should have happened, so that a small program can test it too.
 *
 * @param step the step that should have returned otherwise; {@link #START} if the task should have
 *     started
 * @param due in microseconds of the script, when it should have; {@link #NOT_LATE} if it was not
 *     late
 * @param leastWait in microseconds, how long it should have taken; 0 if it was not early
 */
public record Expectation(int task, int step, long due, long leastWait) {
  public static final int START = -1;
  public static final long NOT_LATE = -1;
}
