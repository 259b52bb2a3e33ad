package dev.switchcheck.cli;

import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The planted faults and the clean subjects on many seeds; scripts/fault-seeds.sh runs it. */
final class FaultSeeds {
  private static final List<String> CLEAN = List.of("swco", "swco-context");

  private FaultSeeds() {}

  /** Takes "faults" or "clean", the first and last seed, and a pattern for names. */
  public static void main(String[] args) {
    Predicate<String> chosen = Pattern.compile(args[3]).asPredicate();
    int wrong = 0;
    try (FaultLibrary library = new FaultLibrary()) {
      for (long seed = Long.parseLong(args[1]); seed <= Long.parseLong(args[2]); seed++) {
        SearchBudget budget = SearchBudget.usual(seed);
        wrong +=
            args[0].equals("faults")
                ? misses(library, budget, chosen)
                : alarms(library, budget, chosen);
      }
    }
    System.exit(wrong == 0 ? 0 : 1);
  }

  private static int misses(FaultLibrary library, SearchBudget budget, Predicate<String> chosen) {
    List<PlantedFault> faults =
        PlantedFault.all().stream().filter(fault -> chosen.test(fault.toString())).toList();
    List<Result> results = new ArrayList<>();
    library.hunt(faults, budget).values().forEach(results::addAll);
    List<Result> missed =
        results.stream().filter(result -> result.status() != Status.FAIL).toList();
    missed.forEach(result -> tell("MISS", result));
    System.out.printf(
        "seed %d: %d faults, %d misses, %d of %d schedules over 6 steps, at most %d tries%n",
        budget.seed(),
        faults.size(),
        missed.size(),
        results.stream().filter(result -> result.steps() == null || result.steps() > 6).count(),
        results.size(),
        results.stream().mapToInt(Result::tries).max().orElse(0));
    return faults.isEmpty() ? 1 : missed.size();
  }

  private static int alarms(FaultLibrary library, SearchBudget budget, Predicate<String> chosen) {
    List<String> subjects =
        Stream.concat(CLEAN.stream(), FaultLibrary.legalSubjects().stream()).toList();
    List<Result> ran =
        library.checkAll(subjects, chosen, budget).stream()
            .filter(result -> result.status() != Status.UNSUPPORTED)
            .toList();
    List<Result> alarms = ran.stream().filter(result -> result.status() != Status.PASS).toList();
    alarms.forEach(result -> tell("ALARM", result));
    System.out.printf(
        "seed %d: %d verdicts, %d alarms%n", budget.seed(), ran.size(), alarms.size());
    return ran.isEmpty() ? 1 : alarms.size();
  }

  private static void tell(String what, Result result) {
    System.out.printf(
        "%s %s on %s, %s: %s %s%n",
        what, result.subject(), result.arch(), result.check(), result.status(), result.message());
  }
}
