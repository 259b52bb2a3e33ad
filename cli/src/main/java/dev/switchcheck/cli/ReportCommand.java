package dev.switchcheck.cli;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.report.Checklist;
import dev.switchcheck.report.Text;
import dev.switchcheck.results.ResultMerger;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows stored results, and merges those of several runs or shards. */
@Command(
    name = "report",
    description = "Show or merge the results of runs and shards. Exits as `check` would.",
    sortOptions = false)
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "DIR", description = "A folder with a results.json.")
  private List<Path> folders = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "For the merged reports and replay files. Default: write nothing.")
  private @Nullable Path out;

  @Option(
      names = "--checklist",
      description = "Print the porting checklist, ticked from the results.")
  private boolean checklist;

  @Override
  public Integer call() {
    PrintWriter terminal = spec.commandLine().getOut();
    Reports reports = new Reports(Objects.requireNonNullElse(out, Path.of("")));
    ResultMerger merger =
        new ResultMerger(
            Catalog.IDS,
            Optional.ofNullable(out),
            line -> spec.commandLine().getErr().println(Text.oneLine(line)));
    if (out != null && !merger.writesInto(folders)) {
      reports.folder().clear();
    }
    ResultMerger.Merged merged = merger.merge(folders);

    reports.show(merged.results(), terminal);
    if (out != null) {
      reports.folder().create();
      reports.folder().write(merged);
      reports.tellWhere(terminal);
    }
    if (checklist) {
      terminal.print(new Checklist(Catalog.IDS).render(merged.results()));
    }
    return merged.results().exitStatus();
  }
}
