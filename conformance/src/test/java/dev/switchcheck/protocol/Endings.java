package dev.switchcheck.protocol;

import java.util.List;

/** Endings for tests that run no process. */
public final class Endings {
  private Endings() {}

  public static Ending of(Ending.Reason reason) {
    return of(reason, 0, 0, 0);
  }

  public static Ending of(Ending.Reason reason, int code, int step, long faultAddress) {
    return new Ending(reason, code, step, faultAddress, 0, 0, List.of(), "");
  }
}
