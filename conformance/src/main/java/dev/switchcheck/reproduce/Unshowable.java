package dev.switchcheck.reproduce;

/** Why no small program can show a failure. */
final class Unshowable extends RuntimeException {
  Unshowable(String reason) {
    super(reason, null, false, false);
  }

  static Unshowable needsHarness() {
    return new Unshowable("only the harness can examine this rule");
  }
}
