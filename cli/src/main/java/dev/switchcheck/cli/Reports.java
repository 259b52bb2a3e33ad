package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.report.Digest;
import dev.switchcheck.report.ReportFolder;
import dev.switchcheck.report.Results;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.report.Text;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Puts results into the folder for reports and on the terminal. */
record Reports(Path out) {
  /** Makes sure before a long run that its results can be kept, and that no older ones stay. */
  static Reports prepare(Path out) {
    Reports reports = new Reports(out);
    reports.folder().create();
    reports.folder().clear();
    return reports;
  }

  ReportFolder folder() {
    return new ReportFolder(out, Catalog.IDS);
  }

  void publish(Results results, PrintWriter terminal) {
    show(results, terminal);
    folder().write(results);
    tellWhere(terminal);
  }

  void show(Results results, PrintWriter terminal) {
    terminal.print(
        new TerminalReport(out, Terminal.wantsColour()).render(new Digest(results, Catalog.IDS)));
    terminal.flush();
  }

  void tellWhere(PrintWriter terminal) {
    terminal.println(Text.printable("Reports: " + out.resolve(ReportFolder.PAGE)));
  }
}
