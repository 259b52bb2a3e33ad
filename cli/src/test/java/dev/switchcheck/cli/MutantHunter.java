package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.check.CaseGenerator;
import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.scheduler.ScriptCheck;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Driver;
import dev.switchcheck.search.Search;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for any one check that fails on a mutant, as cheaply as it can. */
final class MutantHunter {
  private final Checker checker;
  private final MutantObjects objects;
  private final Map<Trial, Boolean> passesUnchanged = new HashMap<>();
  private final Map<Trial, Long> leastNanos = new HashMap<>();
  private final Map<Trial, Integer> kills = new HashMap<>();

  /** One check in one cell, with so many random cases. */
  record Trial(Cell cell, Check check, int tries) {
    @Override
    public String toString() {
      return "%s on %s, %d tries%s"
          .formatted(check.id(), cell, tries, cell.emulate() ? ", emulated" : "");
    }
  }

  MutantHunter(Checker checker, MutantObjects objects) {
    this.checker = checker;
    this.objects = objects;
  }

  /** The trials that the unchanged subject passes. Any that it fails would kill every mutant. */
  List<Trial> passedUnchanged(List<Trial> trials) {
    return trials.stream()
        .filter(each -> passesUnchanged.computeIfAbsent(each, this::passes))
        .toList();
  }

  private boolean passes(Trial trial) {
    link(trial);
    Result result = run(trial);
    if (result.status() == Status.FAIL || result.status() == Status.ERROR) {
      throw new Problem(
          "unchanged, %s fails %s: %s".formatted(trial.cell(), result.check(), result.message()));
    }
    return result.status() == Status.PASS;
  }

  /** Throws a BuildFailure if the subject does not link, which must not count as a kill. */
  void link(Trial trial) {
    Variant variant = trial.check().family().equals("runtime") ? Variant.RUNTIME : Variant.PLAIN;
    checker.runners().local().build(objects.prebuilt(trial.cell(), false), variant);
  }

  /** Names the first check that fails. Those that have killed most for their cost go first. */
  Optional<String> killer(List<Trial> trials) {
    Comparator<Trial> likeliest =
        Comparator.comparing(each -> leastNanos.get(each) / (1 + 4 * kills.getOrDefault(each, 0)));
    for (Trial trial : trials.stream().sorted(likeliest).toList()) {
      Result result = run(trial);
      if (isKill(result)) {
        kills.merge(trial, 1, Integer::sum);
        return Optional.of(trial.toString());
      }
    }
    return Optional.empty();
  }

  /**
   * An error is the harness's own trouble, unless the subject crashed before main. The objects for
   * hardening.unwind are hardened beforehand, so it finds its fault in the plain build too.
   */
  private static boolean isKill(Result result) {
    return result.status() == Status.FAIL
        || result.message().equals(FaultId.reportedBy("unwind.switch"))
        || (result.status() == Status.ERROR && result.message().contains("does not start"));
  }

  private Result run(Trial trial) {
    Check check = trial.check();
    boolean hardening = check.family().equals("hardening");
    Cell cell =
        objects.prebuilt(trial.cell(), hardening || check.id().equals("unwind.frame-pointers"));
    Job job = new Job(cell, hardening ? check : withoutShrinking(check));
    int tries =
        check.procedure() instanceof ScriptCheck scripts
            ? scripts.theme().randomScripts(trial.tries())
            : trial.tries();
    SearchBudget budget = new SearchBudget(1, tries, SearchBudget.USUAL_LENGTH);
    long start = System.nanoTime();
    Result result = checker.checkAll(List.of(job), budget, (done, time) -> {}).get(0);
    leastNanos.merge(trial, System.nanoTime() - start, Math::min);
    return result;
  }

  /** The real search reports every failure that it finds, so the rest of it can be left out. */
  private static Check withoutShrinking(Check check) {
    return check.procedure() instanceof CaseCheck<?> cases
        ? Check.of(
            check.id(), check.level(), check.summary(), check.rule(), new FirstFailure<>(cases))
        : check;
  }

  private record FirstFailure<C>(CaseCheck<C> cases) implements Procedure {
    @Override
    public Outcome run(CheckContext context) {
      try (Driver<C> driver = cases.open(context)) {
        Search<C> search = new Search<>(driver, context);
        return search.findFailure().isPresent()
            ? new Outcome.Broken(1, "a case failed", Specificity.EXACT, "", Optional.empty())
            : search.conclude(Optional.empty());
      }
    }

    @Override
    public boolean runsSanitized() {
      return cases.runsSanitized();
    }
  }

  /** Every mutant gets the same random cases, so each is drawn only once. */
  static final class RememberedCases implements CaseGenerator {
    private final CaseGenerator generator;
    private final Map<List<Object>, List<? extends Sample<?>>> drawn = new HashMap<>();

    RememberedCases(CaseGenerator generator) {
      this.generator = generator;
    }

    @Override
    @SuppressWarnings("unchecked") // The mix in the key fixes the type of its cases.
    public <C> Iterator<Sample<C>> draw(CaseMix<C> mix, SearchBudget budget) {
      List<? extends Sample<?>> samples =
          drawn.computeIfAbsent(
              List.of(mix, budget),
              key ->
                  Stream.generate(generator.draw(mix, budget)::next)
                      .limit(budget.tries())
                      .toList());
      return ((List<Sample<C>>) samples).iterator();
    }
  }
}
