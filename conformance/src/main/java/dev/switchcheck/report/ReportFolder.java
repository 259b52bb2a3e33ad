package dev.switchcheck.report;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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
    Stream.of(names).map(out::resolve).filter(Files::exists).forEach(ReportFolder::delete);
  }

  /** results.json comes last: where it is, the rest is too. */
  public void write(Results results) {
    Digest digest = new Digest(results, catalogue);
    TextFiles.write(out.resolve(JUNIT), new JunitReport(digest, out).render());
    TextFiles.write(out.resolve(SUMMARY), new MarkdownReport(digest, out).render());
    writePage(Optional.of(digest), stored(Benchmark.FILE_NAME, Benchmark::read), false);
    TextFiles.write(out.resolve(Results.FILE_NAME), results.toJson());
  }

  public void write(Benchmark benchmark) {
    writePage(
        stored(Results.FILE_NAME, Results::read).map(run -> new Digest(run, catalogue)),
        Optional.of(benchmark),
        true);
    TextFiles.write(out.resolve(Benchmark.FILE_NAME), Json.write(benchmark));
  }

  public void write(Merger.Merged merged) {
    merged.replays().forEach(TextFiles::write);
    write(merged.results());
  }

  private void writePage(Optional<Digest> digest, Optional<Benchmark> benchmark, boolean byBench) {
    TextFiles.write(out.resolve(PAGE), new HtmlReport(digest, benchmark, byBench, out).render());
  }

  /** What another run left here is no reason to lose this one, whatever state it is in. */
  private <T> Optional<T> stored(String name, Function<Path, T> reader) {
    try {
      return Optional.of(reader.apply(out.resolve(name)));
    } catch (Problem absentOrUnreadable) {
      return Optional.empty();
    }
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw Problem.cannot("delete " + file, e);
    }
  }
}
