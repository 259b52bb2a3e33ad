package dev.switchcheck.hardening;

import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.target.Hardening;
import java.util.List;
import java.util.Optional;

/** Looks for the landing pads that only a shared library's callers would need. */
final class BranchTargets {
  private BranchTargets() {}

  private static Hardening.Notes notes(CheckContext context) {
    return context.cell().arch().hardening().notes().orElseThrow();
  }

  static Optional<Outcome> missingPads(CheckContext context) {
    List<Binary> objects = SubjectBinaries.of(context, List.of(notes(context).flag())).objects();
    LandingPads pads = new LandingPads(notes(context), objects);
    List<String> faults =
        objects.stream()
            .flatMap(
                object ->
                    pads.missingFrom(object).stream()
                        .map(function -> function + " in " + object.name() + " has no landing pad"))
            .toList();
    return faults.isEmpty()
        ? Optional.empty()
        : Optional.of(FileOutcomes.broken(faults, pads.advice()));
  }

  /** A switch that runs in an unguarded C library was not tried under BTI. */
  static void requireGuardedLibc(CheckContext context) {
    SubjectBinaries parts = SubjectBinaries.of(context, List.of(notes(context).flag()));

    Optional<String> call = parts.switchInLibc();
    if (call.isPresent()
        && !parts.libc(context).claims(notes(context).property(), LandingPads.CLAIM)) {
      throw NotRun.skipped(
          "the subject's own code held, but it calls "
              + call.get()
              + ", and this C library was built without BTI");
    }
  }
}
