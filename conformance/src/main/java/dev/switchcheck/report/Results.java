package dev.switchcheck.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole of results.json.
 *
 * @param seed a string, because JSON readers round long numbers
 * @param shard present if this is one part of a run
 */
public record Results(int format, String seed, @Nullable Shard shard, List<Result> results) {
  public static final int FORMAT = 1;
  public static final String FILE_NAME = "results.json";

  /**
   * Part {@code index} of {@code count}, from 1.
   *
   * @param run a fingerprint of the cells and checks that all the parts together cover
   */
  public record Shard(int index, int count, String run) {}

  /** A run in which nothing ran is no success, but one part of a run may well be empty. */
  public int exitStatus() {
    int worst = results.stream().mapToInt(result -> result.status().exitStatus()).max().orElse(0);
    return shard != null || results.stream().anyMatch(result -> result.status().ran())
        ? worst
        : Status.ERROR.exitStatus();
  }

  public String toJson() {
    try {
      JsonMapper mapper = new JsonMapper();
      mapper.setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
      return mapper.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
