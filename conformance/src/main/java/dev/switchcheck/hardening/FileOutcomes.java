package dev.switchcheck.hardening;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Specificity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words the outcome of looking at files, which has no schedule to show. */
final class FileOutcomes {
  private static final int MOST_FAULTS = 8;

  private FileOutcomes() {}

  static Outcome held(Stream<String> remarks) {
    return new Outcome.Held(1, remarks.collect(Collectors.joining("; ")));
  }

  static Outcome broken(List<String> faults, String advice) {
    List<String> lines = new ArrayList<>(faults.stream().limit(MOST_FAULTS).toList());
    if (faults.size() > MOST_FAULTS) {
      lines.add("and " + (faults.size() - MOST_FAULTS) + " more");
    }
    lines.add(advice);
    return new Outcome.Broken(
        1, String.join("\n", lines), Specificity.EXACT, FaultId.of(faults), Optional.empty());
  }
}
