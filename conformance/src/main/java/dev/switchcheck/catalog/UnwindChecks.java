package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.OMISSION;
import static dev.switchcheck.check.Check.Tag.ONE_BUILD;
import static dev.switchcheck.check.Check.Tag.UNSANITIZED;

import dev.switchcheck.build.Variant;
import dev.switchcheck.check.Check;
import dev.switchcheck.switching.Prerequisite;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.CompiledCodeRules;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import java.util.List;

/** The checks on backtraces and exceptions. */
final class UnwindChecks {
  static final String SWITCH = "unwind.switch";
  static final String EVERY_INSTRUCTION =
      "DWARF, \"Call Frame Information\": the rules hold at every instruction, because a profiler's signal can arrive at any.";
  static final ScheduleCheck INTERRUPTED_WALKS =
      ScheduleCheck.of(CompiledCodeRules.CLEAN_WALK)
          .watching(Watch.INTERRUPTED_WALKS)
          .needing(Prerequisite.EXACT_UNWINDING)
          .fixed(FixedCases.stepped(0));

  private UnwindChecks() {}

  static List<Check> all() {
    ScheduleCheck walks = SwitchChecks.everyPath(CompiledCodeRules.CLEAN_WALK);
    return List.of(
        Check.recommended(
            "unwind.tables",
            "The table-driven unwinder ends cleanly inside a coroutine.",
            "DWARF, \"Call Frame Information\": the outermost frame has an undefined or null return address.",
            walks.watching(Watch.TABLES)),
        Check.recommended(
                SWITCH,
                "The table-driven unwinder ends cleanly from each instruction of a switch.",
                EVERY_INSTRUCTION,
                INTERRUPTED_WALKS)
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "unwind.frame-pointers",
                "A frame-pointer walk ends cleanly inside a coroutine.",
                arch -> arch.rules().frameChain(),
                walks
                    .built(Variant.FRAME_POINTERS)
                    .needing(Prerequisite.FRAME_CHAIN)
                    .watching(Watch.FRAME_LINKS))
            .with(OMISSION),
        Check.recommended(
                "unwind.exceptions",
                "C++ exceptions that are thrown and caught across switches stay with their coroutine.",
                "Itanium C++ ABI, \"Caught Exception Stack\": __cxa_get_globals() is per thread, so a switch must swap it.",
                ScheduleCheck.of(CompiledCodeRules.OWN_EXCEPTIONS)
                    .built(Variant.EXCEPTIONS)
                    .watching(Watch.EXCEPTIONS)
                    .fixed(
                        "root resumes A in=catch / A yields in=catch / root resumes A",
                        "root resumes A / A yields in=cleanup / root resumes A",
                        "root resumes A / A yields in=catch / root hands over to root2 / root2 resumes A in=catch / A yields")
                    .random(ScheduleFeature.SHARED_STACKS, ScheduleFeature.EXCEPTION_SITES))
            .with(OMISSION));
  }
}
