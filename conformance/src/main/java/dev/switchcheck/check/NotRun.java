package dev.switchcheck.check;

/** Ends a check that can give no verdict in this cell. The message says why. */
public final class NotRun extends RuntimeException {
  private final boolean skipped;

  private NotRun(String reason, boolean skipped) {
    super(reason, null, false, false);
    this.skipped = skipped;
  }

  /** The subject or the architecture has no such feature. */
  public static NotRun unsupported(String reason) {
    return new NotRun(reason, false);
  }

  /** The rule applies, but this cell cannot show it. */
  public static NotRun skipped(String reason) {
    return new NotRun(reason, true);
  }

  public boolean isSkipped() {
    return skipped;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
