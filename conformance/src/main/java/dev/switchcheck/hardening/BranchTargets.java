package dev.switchcheck.hardening;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Hardening;
import dev.switchcheck.build.Executable;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Testbed;
import dev.switchcheck.check.Trials;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
    Parts parts = Parts.of(testbed, List.of(notes.flag()));
    List<Binary> objects = parts.objects();
    LandingPads pads = new LandingPads(notes, objects);
    List<String> faults =
        objects.stream()
            .flatMap(
                object ->
                    pads.missingFrom(object).stream()
                        .map(function -> function + " in " + object.name() + " has no landing pad"))
            .toList();
    if (!faults.isEmpty()) {
      return Outcomes.broken(faults, pads.advice());
    }
    Optional<String> call = parts.switchInLibc();
    return outcome instanceof Outcome.Held
            && call.isPresent()
            && !libcIsGuarded(testbed, parts.executable())
        ? new Outcome.Skipped(
            "the subject's own code held, but it calls "
                + call.get()
                + ", and this C library was built without BTI")
        : outcome;
  }

  private static boolean libcIsGuarded(Testbed testbed, Executable executable) {
    Path libc = testbed.builder().installation(testbed.cell()).libraries().resolve("libc.so.6");
    Hardening.Notes notes = testbed.cell().arch().hardening().notes().orElseThrow();
    return Parts.linked(executable, libc).claims(notes.property(), LandingPads.CLAIM);
  }

  @Override
  public Optional<Trials> trialsOn(Architecture arch) {
    return schedules.trialsOn(arch);
  }

  @Override
  public Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    return schedules.replay(testbed, file, trace);
  }
}
