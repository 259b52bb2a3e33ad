package dev.switchcheck.results;

import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Joins the results of several runs, or of all the shards of one. It writes nothing.
 *
 * @param out where replay files are to go; without it they are named where they are
 * @param notices told of each replay file that is left out
 */
public record ResultMerger(List<String> catalogue, Optional<Path> out, Consumer<String> notices) {
  private static final String REPLAYS = "replays";
  private static final Pattern SUBJECT_LINE = Pattern.compile("(?m)^subject (\\..*)$");

  /** The joined results, and the text of each replay file that they need written. */
  public record Merged(Results results, Map<Path, String> replays) {}

  /** Whether the output goes to one of these folders. */
  public boolean writesInto(List<Path> folders) {
    return folders.stream().map(ShardResults::folderOf).anyMatch(this::isOut);
  }

  private boolean isOut(Path folder) {
    return out.map(ResultMerger::real).equals(Optional.of(real(folder)));
  }

  public Merged merge(List<Path> folders) {
    List<ShardResults> parts = new ArrayList<>(folders.stream().map(ShardResults::read).toList());
    ShardResults.requireWhole(parts);
    // Replay files that are already in place keep their names.
    parts.sort(Comparator.comparing(part -> !isOut(part.folder())));
    boolean oneSeed = parts.stream().map(part -> part.run().seed()).distinct().count() == 1;
    Map<Path, String> replays = new LinkedHashMap<>();
    List<Result> results = new ArrayList<>();
    for (ShardResults part : parts) {
      for (Result result : part.run().results()) {
        String seed = result.seed() != null || oneSeed ? result.seed() : part.run().seed();
        results.add(result.withOrigin(carry(part, result.replay(), replays), seed));
      }
    }
    results.sort(
        Comparator.comparing(Result::cell, CellLabel.ORDER)
            .thenComparing(Result.inOrderOf(catalogue)));
    return new Merged(
        new Results(Results.FORMAT, parts.get(0).run().seed(), null, results), replays);
  }

  private @Nullable String carry(
      ShardResults part, @Nullable String replay, Map<Path, String> replays) {
    if (replay == null) {
      return null;
    }
    Optional<Path> source = part.replay(replay);
    if (source.isEmpty()) {
      notices.accept("left out the replay file " + replay + ": it is not in " + part.folder());
      return null;
    }
    if (out.isEmpty()) {
      return part.folder().resolve(replay).toString();
    }
    Path folder = out.get().resolve(REPLAYS);
    Path target = folder.resolve(source.get().getFileName());
    for (int copy = 2; replays.containsKey(target); copy++) {
      target = folder.resolve(copy + "-" + source.get().getFileName());
    }
    replays.put(target, moved(part.folder().resolve(replay), folder));
    return REPLAYS + "/" + target.getFileName();
  }

  /** A replay file names its subject relative to itself; a copy must find the same one. */
  private static String moved(Path file, Path folder) {
    return SUBJECT_LINE
        .matcher(TextFiles.read(file))
        .replaceFirst(
            line -> {
              Path subject = file.toAbsolutePath().resolveSibling(line.group(1)).normalize();
              Path rebased = folder.toAbsolutePath().normalize().relativize(subject);
              return Matcher.quoteReplacement(
                  Files.exists(subject) ? "subject " + rebased : line.group());
            });
  }

  private static Path real(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException notYetThere) {
      return folder;
    }
  }
}
