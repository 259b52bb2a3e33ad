package dev.switchcheck.hardening;

import dev.switchcheck.arch.Hardening;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Testbed;
import java.util.List;
import java.util.function.Consumer;

/** Runs under BTI, then looks for the pads that only a shared library's callers would land on. */
public record BranchTargets(Enforced schedules) implements Procedure {
  @Override
  public Outcome run(Testbed testbed) {
    Outcome outcome = schedules.run(testbed);
    if (outcome instanceof Outcome.Unsupported || outcome instanceof Outcome.Broken) {
      return outcome;
    }
    Hardening.Notes notes = testbed.cell().arch().hardening().notes().orElseThrow();
    List<Binary> objects = Parts.of(testbed, List.of(notes.flag())).objects();
    LandingPads pads = new LandingPads(notes, objects);
    List<String> faults =
        objects.stream()
            .flatMap(
                object ->
                    pads.missingFrom(object).stream()
                        .map(function -> function + " in " + object.name() + " has no landing pad"))
            .toList();
    return faults.isEmpty() ? outcome : Outcomes.broken(faults, pads.advice());
  }

  @Override
  public Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    return schedules.replay(testbed, file, trace);
  }
}
