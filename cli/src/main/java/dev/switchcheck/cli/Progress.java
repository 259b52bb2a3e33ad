package dev.switchcheck.cli;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.PrintWriter;

/** One line that is redrawn as checks finish. Off a terminal, only notices are printed. */
final class Progress implements AutoCloseable {
  private static final String CLEAR_LINE = "\r\033[K";
  private static final int WIDTH = 78;

  private final PrintWriter err;
  private final boolean live = Terminal.isInteractive();
  private final int total;
  private int finished;
  private int broken;

  Progress(PrintWriter err, int total) {
    this.err = err;
    this.total = total;
    draw("building");
  }

  synchronized void done(Result result) {
    finished = finished % total + 1;
    broken += result.status() == Status.FAIL ? 1 : 0;
    draw(result.check() + " on " + result.arch());
  }

  synchronized void notice(String line) {
    err.println((live ? CLEAR_LINE : "") + line);
  }

  private void draw(String activity) {
    if (live) {
      String line =
          "[%d/%d%s] %s"
              .formatted(finished, total, broken > 0 ? ", " + broken + " failed" : "", activity);
      err.print(CLEAR_LINE + line.substring(0, Math.min(WIDTH, line.length())));
      err.flush();
    }
  }

  @Override
  public synchronized void close() {
    err.print(live ? CLEAR_LINE : "");
    err.flush();
  }
}
