package dev.switchcheck.report;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.ResultMerger;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Timings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The folder that holds a run's files.
 *
 * @param catalogue the ids of all checks, in order
 */
public record ReportFolder(Path out, List<String> catalogue) {
  public static final String PAGE = "report.html";
  private static final String JUNIT = "junit.xml";
  private static final String SUMMARY = "summary.md";

  /** Makes sure before a long run that its results can be kept. */
  public void create() {
    try {
      Files.createDirectories(out);
      if (!Files.isWritable(out)) {
        throw new AccessDeniedException(out.toString());
      }
    } catch (IOException e) {
      throw Problem.cannot("write to " + out, e);
    }
  }

  /** Removes an earlier check's verdicts. Its replay files stay: they are the user's to rerun. */
  public void clear() {
    remove(Results.FILE_NAME, JUNIT, SUMMARY, PAGE);
  }

  /** Removes what an earlier benchmark left. */
  public void clearBenchmark() {
    remove(Benchmark.FILE_NAME, PAGE);
  }

  private void remove(String... names) {
    for (String name : names) {
      Path file = out.resolve(name);
      try {
        if (Files.exists(file)) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw Problem.cannot("delete " + file, e);
      }
    }
  }

  /** Writes results.json last, so that a folder that has it has the other reports too. */
  public void write(Results results, Timings timings) {
    ReportOutline outline = new ReportOutline(results, catalogue);
    TextFiles.write(out.resolve(JUNIT), new JunitReport(outline, timings, out).render());
    TextFiles.write(out.resolve(SUMMARY), new MarkdownReport(outline, out).render());
    writePage(Optional.of(outline), stored(Benchmark.FILE_NAME, Benchmark::read), false);
    TextFiles.write(out.resolve(Results.FILE_NAME), results.toJson());
  }

  public void write(Benchmark benchmark) {
    writePage(
        stored(Results.FILE_NAME, Results::read).map(run -> new ReportOutline(run, catalogue)),
        Optional.of(benchmark),
        true);
    TextFiles.write(out.resolve(Benchmark.FILE_NAME), benchmark.toJson());
  }

  public void write(ResultMerger.Merged merged) {
    merged.replays().forEach(TextFiles::write);
    write(merged.results(), new Timings());
  }

  private void writePage(
      Optional<ReportOutline> outline, Optional<Benchmark> benchmark, boolean byBench) {
    TextFiles.write(out.resolve(PAGE), new HtmlReport(outline, benchmark, byBench, out).render());
  }

  /** Ignores a damaged file of an earlier run, so that this run's page is still written. */
  private <T> Optional<T> stored(String name, Function<Path, T> reader) {
    try {
      return Optional.of(reader.apply(out.resolve(name)));
    } catch (Problem absentOrUnreadable) {
      return Optional.empty();
    }
  }
}
