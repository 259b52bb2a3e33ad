package dev.switchcheck.report;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The folder that holds a run's files.
 *
 * @param catalogue the ids of all checks, in order
 */
public record ReportFolder(Path out, List<String> catalogue) {
  public static final String PAGE = "report.html";
  static final String REPLAYS = "replays";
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

  /** Removes what an earlier check left, so that nothing stale can pass for this run's. */
  public void clear() {
    List<Path> replays = ownReplays();
    remove(Results.FILE_NAME, JUNIT, SUMMARY, PAGE);
    replays.forEach(ReportFolder::delete);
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

  /** Deletes only after it has written, because this folder may be one of the merged ones. */
  public void write(Merger.Merged merged) {
    List<Path> stale = new ArrayList<>(ownReplays());
    merged.replays().forEach(TextFiles::write);
    write(merged.results());
    stale.removeAll(merged.replays().keySet());
    stale.forEach(ReportFolder::delete);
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

  /** Those that results.json lists, and those that an interrupted run would have named so. */
  private List<Path> ownReplays() {
    if (!Files.isDirectory(out.resolve(REPLAYS))) {
      return List.of();
    }
    Set<String> listed =
        stored(Results.FILE_NAME, Results::read).stream()
            .flatMap(run -> run.results().stream())
            .flatMap(result -> Stream.ofNullable(result.replay()))
            .collect(Collectors.toSet());
    String archs =
        Architectures.ALL.stream().map(Architecture::name).collect(Collectors.joining("|"));
    String generated =
        "(" + String.join("|", catalogue) + ")-(" + archs + ")(-\\w+-O\\d(-lto)?)?\\.txt";
    try (Stream<Path> files = Files.list(out.resolve(REPLAYS))) {
      return files
          .filter(Files::isRegularFile)
          .filter(
              file ->
                  listed.contains(REPLAYS + "/" + file.getFileName())
                      || file.getFileName().toString().matches(generated))
          .toList();
    } catch (IOException e) {
      throw Problem.cannot("list " + out.resolve(REPLAYS), e);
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
