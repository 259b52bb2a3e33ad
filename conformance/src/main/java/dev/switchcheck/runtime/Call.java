package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;

/** A step that has been called, at a time, and has not returned. */
record Call(Step step, int index, long began) {
  /** A library that counts whole milliseconds is early by less than one. */
  private static final long ROUNDING = Event.MS;

  long deadline() {
    return step.timeout() == Slot.NONE ? Event.NEVER : began + step.timeout() * Event.MS;
  }

  boolean mayTimeOut(long time) {
    return time + ROUNDING > deadline();
  }

  @Override
  public String toString() {
    return Words.quote(step);
  }
}
