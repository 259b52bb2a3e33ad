package dev.switchcheck.hardening;

import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.target.Hardening;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Holds each object, built as a hardened distribution would build it, to what its notes claim. */
public final class PropertyNotes implements Procedure {
  @Override
  public Outcome run(CheckContext context) {
    return context
        .cell()
        .arch()
        .hardening()
        .notes()
        .map(notes -> examine(context, notes))
        .orElseThrow(() -> NotRun.unsupported("this architecture's objects make no such claims"));
  }

  private static Outcome examine(CheckContext context, Hardening.Notes notes) {
    SubjectBinaries parts = SubjectBinaries.of(context);
    List<String> faults = new ArrayList<>();
    for (Binary object : parts.binaries()) {
      object
          .properties()
          .defect()
          .ifPresent(defect -> faults.add(object.name() + " has a malformed note: " + defect));
    }
    if (!faults.isEmpty()) {
      return FileOutcomes.broken(
          faults,
          "a linker that cannot read it turns the protections off; write the 32-bit words 4, 16, 5, then \"GNU\", then 0x%x, 4, the bits, 0"
              .formatted(notes.property()));
    }
    LandingPads pads = new LandingPads(notes, parts.binaries());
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
      return FileOutcomes.broken(faults, pads.advice());
    }
    if (context.cell().arch().hardening().features().contains(Hardening.Feature.CET)) {
      faults.addAll(new ShadowStacks(parts).falseClaims(notes));
    }
    if (!faults.isEmpty()) {
      return FileOutcomes.broken(
          faults,
          "switch it with rstorssp, or drop the claim; %s makes it for a C file, and %s=none does not"
              .formatted(notes.flag(), notes.option()));
    }
    return FileOutcomes.held(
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
