package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.report.Digest;
import dev.switchcheck.report.Results;
import dev.switchcheck.report.TerminalReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that a run's reports go to. */
record Reports(Path out) {
  /** Makes sure before a long run that its results can be kept, and that no older ones stay. */
  static Reports prepare(Path out) {
    try {
      Files.createDirectories(out);
      Files.deleteIfExists(out.resolve(Results.FILE_NAME));
    } catch (IOException e) {
      throw Problem.cannot("write to " + out, e);
    }
    return new Reports(out);
  }

  void publish(Results results, PrintWriter terminal) {
    TextFiles.write(out.resolve(Results.FILE_NAME), results.toJson());
    terminal.print(
        new TerminalReport(out, Terminal.wantsColour()).render(new Digest(results, Catalog.IDS)));
  }
}
