package dev.switchcheck.cli;

import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import java.io.PrintWriter;

/** One line that is redrawn as checks finish. Off a terminal, only news is printed. */
final class Progress implements AutoCloseable {
  private static final String CLEAR_LINE = "\r\033[K";
  private static final int WIDTH = 78;

  private final PrintWriter err;
  private final boolean live;
  private final int total;
  private int finished;
  private int broken;

  private Progress(PrintWriter err, boolean live, int total) {
    this.err = err;
    this.live = live;
    this.total = total;
  }

  static Progress on(PrintWriter err, int total) {
    Progress progress = new Progress(err, Terminal.isInteractive(), total);
    progress.draw("building");
    return progress;
  }

  synchronized void done(Result result) {
    finished = finished % total + 1;
    broken += result.status() == Status.FAIL ? 1 : 0;
    draw(result.check() + " on " + result.arch());
  }

  synchronized void news(String line) {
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
