package dev.switchcheck.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts what became of the mutants, with the labels that explain the survivors. */
final class MutantScore {
  static final String KILLED = "killed";
  static final String SURVIVED = "survived";
  static final String NOT_BUILT = "does not build";
  static final String SAME_CODE = "same object code";
  static final String NOT_RUN = "not run";

  private static final String MISSING_RULE = "missing rule";
  private static final String BY_CONTRACT = "equivalent by contract";
  private static final String UNLABELLED = "unlabelled";
  private static final List<String> CAUSES =
      List.of("equivalent", BY_CONTRACT, "out of reach", MISSING_RULE);
  private static final int LEAST_RUN = 500;
  private static final int LEAST_PERCENT = 95;

  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, Integer> counts = new TreeMap<>();
  private final Set<String> used = new HashSet<>();
  private final List<String> remarks = new ArrayList<>();

  /** Each line has a mutant's key, a cause and a reason, with tabs between. */
  MutantScore(String labelFile) {
    for (String line : labelFile.lines().filter(each -> !each.matches("(#.*)?")).toList()) {
      List<String> fields = List.of(line.split("\t"));
      if (fields.size() != 5 || !CAUSES.contains(fields.get(3))) {
        throw new IllegalArgumentException(
            "a label needs a key, one of " + CAUSES + " and a reason: " + line);
      }
      labels.put(String.join("\t", fields.subList(0, 3)), fields.get(3));
    }
  }

  String cause(String key) {
    return labels.getOrDefault(key, UNLABELLED);
  }

  void add(String key, String fate) {
    String group = fate.equals(SURVIVED) ? cause(key) : fate;
    counts.merge(group, 1, Integer::sum);
    if (group.equals(UNLABELLED) || group.equals(MISSING_RULE)) {
      remarks.add(group + ": " + key);
    }
    if (fate.equals(SURVIVED) || fate.equals(NOT_RUN)) {
      used.add(key);
    }
  }

  boolean passes() {
    return count(UNLABELLED) + count(NOT_RUN) == 0
        && run() >= LEAST_RUN
        && percent(0) >= LEAST_PERCENT;
  }

  List<String> report() {
    List<String> lines = new ArrayList<>(remarks);
    labels.keySet().stream()
        .filter(key -> !used.contains(key))
        .sorted()
        .forEach(key -> lines.add("label of no survivor: " + key));
    counts.forEach((group, count) -> lines.add("%5d %s".formatted(count, group)));
    lines.add(
        String.format(
            Locale.ROOT,
            "%d mutants ran (%d needed); the score is %.1f%% (%d%% needed)",
            run(),
            LEAST_RUN,
            percent(0),
            LEAST_PERCENT));
    lines.add(
        String.format(
            Locale.ROOT,
            "it would be %.1f%% if those %s were misses",
            percent(count(BY_CONTRACT)),
            BY_CONTRACT));
    return lines;
  }

  private int run() {
    return count(KILLED) + count(UNLABELLED) + CAUSES.stream().mapToInt(this::count).sum();
  }

  private double percent(int moreMisses) {
    return 100.0
        * count(KILLED)
        / Math.max(1, count(KILLED) + count(MISSING_RULE) + count(UNLABELLED) + moreMisses);
  }

  private int count(String group) {
    return counts.getOrDefault(group, 0);
  }
}
