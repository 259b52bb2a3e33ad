package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.cli.MutantHunter.Trial;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Says which checks a mutant meets, in rounds. A survivor of one round goes on to the next. */
record MutantTrials(Manifest coroutines, Manifest contexts, Manifest withGcs) {
  private static final int FEW_TRIES = 10;
  private static final Predicate<Check> RUNTIME = check -> check.family().equals("runtime");

  List<List<Trial>> rounds(Mutant mutant) {
    // Of the hardening checks, C can change only the one on shadow stacks.
    Predicate<Check> switching =
        RUNTIME.negate().and(check -> mutant.isAssembly() || !check.family().equals("hardening"));
    boolean scheduler = mutant.file().startsWith("runtime/");
    Predicate<Check> own = scheduler ? RUNTIME : switching;
    Cell cell = cell(mutant.file().equals("src/context.c") ? contexts : coroutines, mutant);
    List<List<Trial>> rounds = new ArrayList<>();
    rounds.add(trials(cell, own, FEW_TRIES));
    if (mutant.isAssembly() || mutant.file().startsWith("src/jump.")) {
      rounds.add(trials(cell(contexts, mutant), own, FEW_TRIES));
    }
    if (!mutant.isAssembly()) {
      Cell sanitized = cell.withOpt(cell.opt().withSanitizer());
      rounds.add(trials(sanitized, own.and(Check::runsSanitized), FEW_TRIES));
    }
    rounds.add(trials(cell, own, SearchBudget.USUAL_TRIES));
    if (!scheduler && !mutant.isAssembly()) {
      rounds.add(trials(cell(coroutines, mutant), RUNTIME, FEW_TRIES));
    }
    if (mutant.file().contains("aarch64")) {
      Predicate<Check> guarded = check -> check.id().matches("hardening\\.(gcs|unwind)");
      rounds.add(trials(cell(withGcs, mutant), guarded, FEW_TRIES));
    }
    if (mutant.file().matches("src/(context|coroutine|extras|jump|shared)\\.c")) {
      rounds.add(trials(cell, check -> check.id().equals("hardening.cet"), FEW_TRIES));
    }
    if (mutant.file().equals("src/stack.c")) {
      // QEMU has no guard markers, so the other way to make a guard runs there.
      Cell emulated = new Cell(coroutines, cell.arch(), cell.compiler(), cell.opt(), true);
      rounds.add(trials(emulated, check -> check.family().equals("guard"), FEW_TRIES));
    }
    return rounds;
  }

  private static List<Trial> trials(Cell cell, Predicate<Check> chosen, int tries) {
    return Catalog.ALL.stream().filter(chosen).map(check -> new Trial(cell, check, tries)).toList();
  }

  private static Cell cell(Manifest subject, Mutant mutant) {
    String arch = mutant.isAssembly() ? mutant.file().split("/")[2] : "x86_64";
    return new Cell(subject, Architectures.named(arch), Compiler.GCC, Optimisation.O2, false);
  }
}
