package dev.switchcheck.scheduler;

/**
 * How the agent lets virtual time pass.
 *
 * @param pauseMs the real time that passes whenever virtual time does
 * @param fine whether short waits are hardly stretched, which is slow but shows when they end
 */
record Pace(int pauseMs, boolean fine) {
  static final Pace USUAL = new Pace(0, false);
  static final Pace FINE = new Pace(0, true);
  static final Pace PAUSED = new Pace(2, false);
  static final Pace LONG_PAUSED = new Pace(25, false);
}
