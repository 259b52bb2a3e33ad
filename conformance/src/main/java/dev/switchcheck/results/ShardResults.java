package dev.switchcheck.results;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The results in one of the folders that are being merged. */
record ShardResults(Path folder, Results run) {
  private static final int MOST_NAMED = 8;

  /** Takes a folder, or the results.json in it. */
  static ShardResults read(Path given) {
    Path file = Files.isRegularFile(given) ? given : given.resolve(Results.FILE_NAME);
    return new ShardResults(folderOf(given), Results.read(file));
  }

  static Path folderOf(Path given) {
    return Files.isRegularFile(given) ? given.resolveSibling(".").normalize() : given;
  }

  /** Refuses parts that leave a shard out, or that hold any result twice. */
  static void requireWhole(List<ShardResults> parts) {
    Map<Results.Shard, ShardResults> shards = new LinkedHashMap<>();
    Map<List<Object>, ShardResults> owners = new HashMap<>();
    for (ShardResults part : parts) {
      Results.Shard shard = part.run.shard();
      ShardResults twin = shard == null ? null : shards.put(shard, part);
      if (shard != null && twin != null) {
        throw new Problem(
            "%s and %s both hold shard %s".formatted(twin.folder, part.folder, name(shard)));
      }
    }
    shards.forEach((shard, part) -> part.requireOtherShards(shard, shards));
    for (ShardResults part : parts) {
      for (Result result : part.run.results()) {
        ShardResults twin = owners.put(List.of(result.cell(), result.check()), part);
        if (twin != null) {
          throw new Problem(
              "%s and %s both hold %s for %s"
                  .formatted(twin.folder, part.folder, result.check(), result.cell()));
        }
      }
    }
  }

  private void requireOtherShards(Results.Shard own, Map<Results.Shard, ShardResults> shards) {
    if (own.index() < 1 || own.index() > own.count()) {
      throw new Problem(folder + " claims to hold shard " + name(own) + ", which cannot exist");
    }
    List<String> missing =
        IntStream.rangeClosed(1, own.count())
            .mapToObj(index -> new Results.Shard(index, own.count(), own.run()))
            .filter(sibling -> !shards.containsKey(sibling))
            .limit(MOST_NAMED)
            .map(ShardResults::name)
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    String otherRun =
        shards.entrySet().stream()
            .filter(
                other ->
                    other.getKey().count() != own.count()
                        || !other.getKey().run().equals(own.run()))
            .findFirst()
            .map(
                other ->
                    "\n%s holds shard %s of a different run: all shards need the same sources, options and N"
                        .formatted(other.getValue().folder, name(other.getKey())))
            .orElse("");
    throw new Problem(
        "the run in %s is incomplete: missing shard %s%s%s"
            .formatted(
                folder,
                String.join(", ", missing),
                missing.size() == MOST_NAMED ? ", ..." : "",
                otherRun));
  }

  private static String name(Results.Shard shard) {
    return shard.index() + "/" + shard.count();
  }

  /** The file that a result names, unless it is missing or leads out of the folder. */
  Optional<Path> replay(String relative) {
    try {
      Path file = folder.resolve(relative).toRealPath();
      return file.startsWith(folder.toRealPath()) && Files.isRegularFile(file)
          ? Optional.of(file)
          : Optional.empty();
    } catch (IOException | InvalidPathException missing) {
      return Optional.empty();
    }
  }
}
