package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.report.BenchmarkTable;
import dev.switchcheck.report.ReportFolder;
import dev.switchcheck.report.ReportOutline;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.report.Text;
import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Timings;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Puts results on the terminal, and then into the folder for reports. */
record Reports(Path out) {
  static final Path USUAL_FOLDER = Path.of("switchcheck-out");

  /** For a command line that picocli refused, perhaps before it came to --out. */
  static Reports namedIn(String... args) {
    Path out = USUAL_FOLDER;
    for (int i = 1; i < args.length; i++) {
      if (args[i - 1].equals("--out") || args[i].startsWith("--out=")) {
        out = Path.of(args[i].replaceFirst("^--out=", ""));
      }
    }
    return new Reports(out);
  }

  ReportFolder folder() {
    return new ReportFolder(out, Catalog.IDS);
  }

  void publish(Results results, Timings timings, PrintWriter terminal) {
    show(results, terminal);
    folder().write(results, timings);
    tellWhere(terminal);
  }

  void publish(Benchmark benchmark, PrintWriter terminal) {
    terminal.print(new BenchmarkTable(benchmark).render());
    terminal.flush();
    folder().write(benchmark);
    tellWhere(terminal);
  }

  void show(Results results, PrintWriter terminal) {
    terminal.print(
        new TerminalReport(out, Terminal.wantsColour())
            .render(new ReportOutline(results, Catalog.IDS)));
    terminal.flush();
  }

  void tellWhere(PrintWriter terminal) {
    terminal.println(Text.printable("Reports: " + out.resolve(ReportFolder.PAGE)));
  }
}
