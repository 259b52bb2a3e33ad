package dev.switchcheck.switching.schedule;

import java.util.Locale;

/** What kind of code a switch is made from. */
public enum Site {
  PLAIN,
  /** Inside a catch block. */
  CATCH,
  /** Inside a destructor, while an exception is in flight. */
  CLEANUP,
  /** A C function whose locals fill the vector registers. */
  VECTORS,
  /** A C function with an array in its frame. */
  ARRAY;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
