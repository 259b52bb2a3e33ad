package dev.switchcheck.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The verdict of one check in one cell. */
public enum Status {
  PASS(0),
  FAIL(1),
  WARN(0),
  KNOWN_FAILURE(0),
  UNSUPPORTED(0),
  SKIPPED(0),
  ERROR(2);

  private final int exitStatus;

  Status(int exitStatus) {
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }

  /** Whether the check ran and gave a verdict on the subject. */
  public boolean ran() {
    return this != UNSUPPORTED && this != SKIPPED && this != ERROR;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
