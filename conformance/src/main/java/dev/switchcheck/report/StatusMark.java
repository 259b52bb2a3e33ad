package dev.switchcheck.report;

import dev.switchcheck.results.Status;

/** How a status shows in a matrix; {@code colour} is an ANSI code. */
record StatusMark(String word, String letter, int colour) {
  static final StatusMark ABSENT = new StatusMark("", "", 0);

  static StatusMark of(Status status) {
    return switch (status) {
      case PASS -> new StatusMark("ok", ".", 32);
      case FAIL -> new StatusMark("FAIL", "F", 31);
      case WARN -> new StatusMark("warn", "w", 33);
      case KNOWN_FAILURE -> new StatusMark("known", "k", 36);
      case UNSUPPORTED -> new StatusMark("n/a", "-", 2);
      case SKIPPED -> new StatusMark("skip", "s", 36);
      case ERROR -> new StatusMark("ERROR", "E", 35);
    };
  }

  String paint(String text, boolean inColour) {
    return inColour && !text.isEmpty() ? "\033[" + colour + "m" + text + "\033[0m" : text;
  }
}
