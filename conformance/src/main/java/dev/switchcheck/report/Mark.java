package dev.switchcheck.report;

/** How a status shows in a matrix; {@code colour} is an ANSI code. */
record Mark(String word, String letter, int colour) {
  static final Mark ABSENT = new Mark("", "", 0);

  static Mark of(Status status) {
    return switch (status) {
      case PASS -> new Mark("ok", ".", 32);
      case FAIL -> new Mark("FAIL", "F", 31);
      case WARN -> new Mark("warn", "w", 33);
      case KNOWN_FAILURE -> new Mark("known", "k", 36);
      case UNSUPPORTED -> new Mark("n/a", "-", 2);
      case SKIPPED -> new Mark("skip", "s", 36);
      case ERROR -> new Mark("ERROR", "E", 35);
    };
  }

  String paint(String text, boolean inColour) {
    return inColour && !text.isEmpty() ? "\033[" + colour + "m" + text + "\033[0m" : text;
  }
}
