package dev.switchcheck.hardening;

import dev.switchcheck.arch.Hardening;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.Testbed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Holds each object, built as a hardened distribution would build it, to what its notes claim. */
public final class PropertyNotes implements Procedure {
  @Override
  public Outcome run(Testbed testbed) {
    return testbed
        .cell()
        .arch()
        .hardening()
        .notes()
        .map(notes -> examine(testbed, notes))
        .orElse(new Outcome.Unsupported("this architecture's objects make no such claims"));
  }

  private static Outcome examine(Testbed testbed, Hardening.Notes notes) {
    Parts parts = Parts.of(testbed);
    LandingPads pads = new LandingPads(notes, parts.binaries());
    List<String> faults = new ArrayList<>();
    List<String> silent = new ArrayList<>();
    for (Binary object : parts.binaries()) {
      if (object.claims(notes.property(), LandingPads.CLAIM)) {
        for (String function : pads.missingFrom(object)) {
          faults.add(
              "%s claims %s, but %s has no landing pad"
                  .formatted(object.name(), notes.claim(), function));
        }
      } else {
        silent.add(object.name());
      }
    }
    if (!faults.isEmpty()) {
      return Outcomes.broken(faults, pads.advice());
    }
    if (testbed.cell().arch().hardening().features().contains(Hardening.Feature.CET)) {
      faults.addAll(new ShadowStacks(parts).falseClaims(notes.property()));
    }
    if (!faults.isEmpty()) {
      return Outcomes.broken(
          faults,
          "switch it with rstorssp, or drop the claim; %s makes it for a C file, and %s=none does not"
              .formatted(notes.flag(), notes.option()));
    }
    return Outcomes.held(
        Stream.concat(
            silent.stream()
                .limit(1)
                .map(
                    name ->
                        "%s does not claim %s, which turns it off for whatever links it"
                            .formatted(name, notes.claim())),
            parts.caveats()));
  }
}
