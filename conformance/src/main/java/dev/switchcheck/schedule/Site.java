package dev.switchcheck.schedule;

import java.util.Locale;

/** Where in C++ code a switch is made. The order is that of Site in exceptions.cc. */
public enum Site {
  PLAIN,
  /** Inside a catch block. */
  CATCH,
  /** Inside a destructor, while an exception is in flight. */
  CLEANUP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
