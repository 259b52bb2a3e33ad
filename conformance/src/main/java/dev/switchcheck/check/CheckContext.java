package dev.switchcheck.check;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.protocol.Supervisor;
import java.time.Duration;
import java.util.Map;

/**
 * All that one check in one build has to work with. Its budget has a seed of its own.
 *
 * @param hangs the ids of the hangs that earlier checks of this cell found, each with that check
 */
public record CheckContext(
    Cell cell,
    Builder builder,
    CaseGenerator generator,
    SearchBudget budget,
    Map<String, String> hangs) {
  public CheckContext(Cell cell, Builder builder, CaseGenerator generator, SearchBudget budget) {
    this(cell, builder, generator, budget, Map.of());
  }

  public Executable build(Variant variant) {
    return builder.build(cell, variant);
  }

  /** For a first look at a case. Where the subject is known to hang, no check waits long again. */
  public Duration timeLimit() {
    return hangs.isEmpty() ? Supervisor.TIME_LIMIT : Supervisor.SHORT_TIME_LIMIT;
  }
}
