package dev.switchcheck.check;

import java.util.Locale;

/** Whether a breach is a failure or, unless the user asks for more, a warning. */
public enum Level {
  REQUIRED,
  RECOMMENDED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
