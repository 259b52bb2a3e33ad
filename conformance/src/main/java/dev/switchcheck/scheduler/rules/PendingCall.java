package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;

/** A step that has been called, at a time, and has not returned. */
record PendingCall(ScriptStep step, int index, long began) {
  /** A library that counts whole milliseconds is early by less than one. */
  private static final long ROUNDING = Event.MS;

  long deadline() {
    return step.timeout() == Slot.NONE ? Event.NEVER : began + step.timeout() * Event.MS;
  }

  boolean mayTimeOut(long time) {
    return time + ROUNDING > deadline();
  }

  Expectation toReturnAt(long due) {
    return new Expectation(step.task(), index, due, 0);
  }

  Expectation toWait(long time) {
    return new Expectation(step.task(), index, Expectation.NOT_LATE, time - ROUNDING);
  }

  @Override
  public String toString() {
    return Wording.quote(step);
  }
}
