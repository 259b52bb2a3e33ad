package dev.switchcheck.switching.schedule;

/**
 * The circumstances in which a schedule runs.
 *
 * @param rounds how many times in a row, in one process
 * @param lanes how many copies at once, each on a thread of its own
 * @param pageSize the page size to simulate, or 0
 * @param failingCall which mapping or protection call fails, from 1; or 0
 * @param signals at how many instructions a signal arrives, or {@link #UNSTEPPED}; with several
 *     lanes, 0 lets the others switch at each instruction of the first one's switches
 */
public record RunConditions(int rounds, int lanes, int pageSize, int failingCall, int signals) {
  public static final int UNSTEPPED = -1;
  public static final int EVERY_INSTRUCTION = Integer.MAX_VALUE;
  public static final int MOST_LANES = 4;
  public static final RunConditions ORDINARY = new RunConditions(1, 1, 0, 0, UNSTEPPED);

  public RunConditions withRounds(int count) {
    return new RunConditions(count, lanes, pageSize, failingCall, signals);
  }

  public RunConditions withLanes(int count) {
    return new RunConditions(rounds, count, pageSize, failingCall, signals);
  }

  public RunConditions withPageSize(int bytes) {
    return new RunConditions(rounds, lanes, bytes, failingCall, signals);
  }

  public RunConditions withFailingCall(int nth) {
    return new RunConditions(rounds, lanes, pageSize, nth, signals);
  }

  public RunConditions withSignals(int count) {
    return new RunConditions(rounds, lanes, pageSize, failingCall, count);
  }
}
