package dev.switchcheck.cli;

import java.io.IOException;
import java.nio.file.Path;

/** What kind of place the output goes to. */
final class Terminal {
  private Terminal() {}

  /** Whether standard output is a terminal that can move its cursor. */
  static boolean isInteractive() {
    try {
      String device = Path.of("/dev/stdout").toRealPath().toString();
      return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException pipe) {
      return false;
    }
  }

  static boolean wantsColour() {
    return isInteractive() && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }
}
