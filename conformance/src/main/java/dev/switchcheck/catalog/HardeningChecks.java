package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.OMISSION;

import dev.switchcheck.check.Check;
import dev.switchcheck.hardening.EachProtectionCheck;
import dev.switchcheck.hardening.ExecutableStack;
import dev.switchcheck.hardening.PropertyNotes;
import dev.switchcheck.hardening.ProtectionCheck;
import dev.switchcheck.hardening.TrapRules;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.MemoryRules;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import dev.switchcheck.target.Hardening.Feature;
import java.util.List;
import java.util.stream.Stream;

/** The checks on executable stacks and the protection of control flow. */
final class HardeningChecks {
  /** Also a stack that is reused after its frames were abandoned. */
  private static final List<Schedule> SHADOWED =
      Stream.concat(
              FixedCases.ALL_PATHS.stream(),
              FixedCases.parse(
                  "root resumes A / A yields depth=3 / root destroys A / root resumes B / B yields / root resumes B / B finishes / root destroys B / root resumes C")
                  .stream())
          .toList();

  /** Few rounds, because each of their instructions traps. */
  private static final List<Schedule> SHORT_LIVES =
      FixedCases.under(
          FixedCases.parse(
              "root creates B / root resumes A / A yields",
              "stack A shared=S1 / root resumes A / A finishes"),
          RunConditions.ORDINARY.withRounds(4));

  /** A shared stack may have a shadow stack of its own, which is mapped first. */
  private static final List<Schedule> REFUSED =
      FixedCases.parse(
          "failing-call 1 / root resumes A",
          "failing-call 1 / stack A shared=S1 / root resumes A",
          "failing-call 2 / stack A shared=S1 / root resumes A");

  private HardeningChecks() {}

  static List<Check> all() {
    return List.of(
        Check.recommended(
                "hardening.stack",
                "Linking the subject does not make the stack executable.",
                "GNU ld: one object's .note.GNU-stack section, or its absence, decides for the whole program.",
                new ExecutableStack())
            .with(OMISSION),
        Check.recommended(
                "hardening.bti",
                "Schedules run with BTI enforced, and exported functions have landing pads.",
                "Arm, Branch Target Identification: in a guarded page, an indirect branch must land on a compatible bti instruction.",
                new ProtectionCheck(Feature.BTI, SwitchChecks.everyPath(TrapRules.NO_LANDING_PAD)))
            .with(OMISSION),
        Check.recommended(
            "hardening.pac",
            "Schedules run with return addresses signed and authenticated.",
            "Arm, Pointer Authentication: a return address is valid only with the key and the sp that signed it.",
            new ProtectionCheck(Feature.PAC, SwitchChecks.everyPath(TrapRules.BAD_SIGNATURE))),
        Check.recommended(
            "hardening.notes",
            "No object's property note is malformed, or claims landing pads or shadow-stack support that it lacks.",
            "GNU property notes: the loader may turn a protection on once every object claims to be ready for it.",
            new PropertyNotes()),
        Check.recommended(
            "hardening.cet",
            "Schedules run with an emulated shadow stack, if the switch claims to support one.",
            "Intel CET: a ret must match the shadow stack, so a switch must change that stack too.",
            new ProtectionCheck(
                Feature.CET,
                ScheduleCheck.of(MemoryRules.NO_SHADOW_LEAK.or(MemoryRules.CLEAN_REFUSAL))
                    .watching(Watch.SHADOW_STACKS, Watch.REFUSALS)
                    .fixed(SHADOWED)
                    .fixed(SHORT_LIVES)
                    .fixed(REFUSED)
                    .suspectedWhen(any -> true))),
        Check.recommended(
            "hardening.gcs",
            "Schedules run with the guarded control stack on, if the switch claims to support it.",
            "Arm, Guarded Control Stack: a ret must match the control stack, so a switch must change that stack too.",
            new ProtectionCheck(
                Feature.GCS,
                ScheduleCheck.of(TrapRules.WRONG_RETURN)
                    .fixed(SHADOWED)
                    .random(ScheduleFeature.SHARED_STACKS)
                    .suspectedWhen(any -> true))),
        Check.recommended(
            "hardening.unwind",
            "With return addresses signed, or with a shadow stack, the unwinder still ends cleanly from each instruction of a switch.",
            UnwindChecks.EVERY_INSTRUCTION,
            new EachProtectionCheck(UnwindChecks.SWITCH, UnwindChecks.INTERRUPTED_WALKS)));
  }
}
