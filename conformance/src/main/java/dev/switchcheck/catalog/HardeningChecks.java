package dev.switchcheck.catalog;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Hardening.Feature;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.hardening.BranchTargets;
import dev.switchcheck.hardening.Enforced;
import dev.switchcheck.hardening.ExecutableStack;
import dev.switchcheck.hardening.PropertyNotes;
import dev.switchcheck.hardening.Traps;
import dev.switchcheck.judge.Judge;
import java.util.List;

/** The checks on executable stacks and the protection of control flow. */
final class HardeningChecks {
  private HardeningChecks() {}

  static List<Check> all() {
    return List.of(
        Check.recommended(
            "hardening.stack",
            "Linking the subject does not make the stack executable.",
            arch ->
                "GNU ld: one object's .note.GNU-stack section, or its absence, decides for the whole program.",
            new ExecutableStack()),
        Check.recommended(
            "hardening.bti",
            "Schedules run with BTI enforced, and exported functions have landing pads.",
            arch ->
                "Arm, Branch Target Identification: in a guarded page, an indirect branch must land on a compatible bti instruction.",
            new BranchTargets(enforced(Feature.BTI, Traps.NO_LANDING_PAD))),
        Check.recommended(
            "hardening.pac",
            "Schedules run with return addresses signed and authenticated.",
            arch ->
                "Arm, Pointer Authentication: a return address is valid only with the key and the sp that signed it.",
            enforced(Feature.PAC, Traps.BAD_SIGNATURE)),
        Check.recommended(
            "hardening.notes",
            "No object's property note claims landing pads or shadow-stack support that it lacks.",
            arch ->
                "GNU property notes: the loader may turn a protection on once every object claims to be ready for it.",
            new PropertyNotes()),
        Check.recommended(
            "hardening.cet",
            "Schedules run with CET enforced. No runner can show this, so it is skipped.",
            arch ->
                "Intel CET: a ret must match the shadow stack, and an indirect branch must land on endbr64.",
            testbed -> underCet(testbed.cell().arch())));
  }

  private static Enforced enforced(Feature feature, Judge judge) {
    return new Enforced(feature, SwitchChecks.everyPath(judge));
  }

  private static Outcome underCet(Architecture arch) {
    return arch.hardening().features().contains(Feature.CET)
        ? new Outcome.Skipped(
            "QEMU does not emulate CET, and switchcheck does not turn it on natively; hardening.notes examines the subject's claims")
        : new Outcome.Unsupported(arch + " has no CET");
  }
}
