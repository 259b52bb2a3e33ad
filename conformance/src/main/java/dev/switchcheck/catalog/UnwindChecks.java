package dev.switchcheck.catalog;

import dev.switchcheck.agent.Watch;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Trials;
import dev.switchcheck.judge.Workloads;
import dev.switchcheck.schedule.Ingredient;
import java.util.List;

/** The checks on backtraces and exceptions. */
final class UnwindChecks {
  private UnwindChecks() {}

  static List<Check> all() {
    Trials walks = SwitchChecks.everyPath(Workloads.CLEAN_WALK);
    return List.of(
        Check.recommended(
            "unwind.tables",
            "The table-driven unwinder ends cleanly inside a coroutine.",
            arch ->
                "DWARF, \"Call Frame Information\": the outermost frame has an undefined or null return address.",
            walks.watching(Watch.TABLES)),
        Check.recommended(
            "unwind.frame-pointers",
            "A frame-pointer walk ends cleanly inside a coroutine.",
            arch -> arch.rules().frameChain(),
            walks.built(Variant.FRAME_POINTERS).watching(Watch.FRAME_LINKS)),
        Check.recommended(
            "unwind.exceptions",
            "C++ exceptions that are thrown and caught across switches stay with their coroutine.",
            arch ->
                "Itanium C++ ABI, \"Caught Exception Stack\": __cxa_get_globals() is per thread, so a switch must swap it.",
            Trials.of(Workloads.OWN_EXCEPTIONS)
                .built(Variant.EXCEPTIONS)
                .watching(Watch.EXCEPTIONS)
                .pinned(
                    Cases.parse(
                        "root resumes A in=catch / A yields in=catch / root resumes A",
                        "root resumes A / A yields in=cleanup / root resumes A"))
                .random(Ingredient.SHARED_STACKS, Ingredient.EXCEPTION_SITES)));
  }
}
