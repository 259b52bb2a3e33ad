package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import dev.switchcheck.switching.Prerequisite;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.SharedStackCases;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.LocalsRules;
import dev.switchcheck.switching.schedule.ScheduleFeature;

/** The checks on switches that the compiler may inline into their callers. */
final class CompiledChecks {
  static final Check REGISTERS =
      Check.required(
          "registers.compiled",
          "Optimised C keeps integers, doubles, vectors, arrays and a thread-local across a switch, inlined or not.",
          "A switch must look like a call to the compiler: inline assembly has to clobber memory and every register that it does not keep.",
          ScheduleCheck.of(LocalsRules.LOCALS)
              .fixed(FixedCases.fromEachCaller(FixedCases.PRIVATE_PATHS.subList(0, 1)))
              .random(ScheduleFeature.CALLER_SHAPES)
              .watching(Watch.WORKLOAD));

  static final Check SHARED_STACK =
      Check.required(
          "shared-stack.compiled",
          "The locals of optimised C survive eviction, also where the switch is inlined.",
          "A copy must start at the saved sp: once a switch is inlined, live data may lie below any of its locals.",
          ScheduleCheck.of(LocalsRules.LOCALS)
              .needing(Prerequisite.SHARED_STACKS)
              .watching(Watch.WORKLOAD)
              .fixed(SharedStackCases.PATHS)
              .random(ScheduleFeature.CROWDED_STACKS, ScheduleFeature.CALLER_SHAPES));

  private CompiledChecks() {}
}
