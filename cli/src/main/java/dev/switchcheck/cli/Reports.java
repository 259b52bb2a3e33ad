package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.report.Benchmark;
import dev.switchcheck.report.Digest;
import dev.switchcheck.report.ReportFolder;
import dev.switchcheck.report.Results;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.report.Text;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Puts results on the terminal, and then into the folder for reports. */
record Reports(Path out) {
  static final Path USUAL_FOLDER = Path.of("switchcheck-out");

  ReportFolder folder() {
    return new ReportFolder(out, Catalog.IDS);
  }

  void publish(Results results, PrintWriter terminal) {
    show(results, terminal);
    folder().write(results);
    tellWhere(terminal);
  }

  void publish(Benchmark benchmark, PrintWriter terminal) {
    terminal.print(benchmark.table());
    terminal.flush();
    folder().write(benchmark);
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
