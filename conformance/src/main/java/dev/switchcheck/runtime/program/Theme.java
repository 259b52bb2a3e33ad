package dev.switchcheck.runtime.program;

/**
 * What generated programs are about. Each keeps out of the others' corners, so a fault shows in
 * few.
 */
public enum Theme {
  TASKS,
  FAIRNESS,
  TIMEOUTS,
  WALL_CLOCK,
  BUSY,
  CONDITIONS,
  POLL,
  STREAMS,
  WAITERS,
  CLOSE,
  SHARED_STACKS,
  HOOKS
}
