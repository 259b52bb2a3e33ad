package dev.switchcheck.results;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole of results.json.
 *
 * @param seed a string, because JSON readers round long numbers
 * @param shard present if this is one part of a run
 */
public record Results(
    int format, String seed, @Omissible @Nullable Shard shard, List<Result> results) {
  public static final int FORMAT = 1;
  public static final String FILE_NAME = "results.json";

  /**
   * Part {@code index} of {@code count}, from 1.
   *
   * @param run a fingerprint of all that the parts must agree on
   */
  public record Shard(int index, int count, String run) {}

  /** A run in which nothing ran is no success, but one part of a run may well be empty. */
  public int exitStatus() {
    int worst = results.stream().mapToInt(result -> result.status().exitStatus()).max().orElse(0);
    return shard != null || results.stream().anyMatch(result -> result.status().ran())
        ? worst
        : Status.ERROR.exitStatus();
  }

  public static Results read(Path file) {
    return StoredJson.read(file, FORMAT, Results.class);
  }

  public String toJson() {
    return StoredJson.write(this);
  }
}
