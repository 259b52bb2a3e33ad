package dev.switchcheck.switching;

import dev.switchcheck.build.Cell;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Register;

/** Something that a check needs from the subject or the architecture. */
public enum Prerequisite {
  SWITCHES("the adapter has only the runtime group"),
  OWN_STACKS("a context adapter does not own its stacks"),
  SHARED_STACKS("the adapter has no sc_shared_stack_create"),
  TRANSFER("the adapter has no sc_transfer"),
  NESTING("max-nesting is 1"),
  MIGRATION("the manifest does not say migration = true"),
  OWN_FP_CONTROL("the manifest says fp-control = \"per-thread\""),
  SAVED_FLOATS("this ABI has no callee-saved floating-point register"),
  LAZY_SAVE("this ABI saves no state lazily"),
  FRAME_CHAIN("compiled code keeps no chain of frames on this architecture"),
  EXACT_UNWINDING("the unwind tables of this ABI hold only at calls"),
  SANITIZER("it needs --sanitize address"),
  AGENTS_HEAP("the subject brings its own allocator, and this check needs switchcheck's heap");

  private final String absence;

  Prerequisite(String absence) {
    this.absence = absence;
  }

  String absence() {
    return absence;
  }

  void require(Cell cell, Adapter adapter) {
    if (!isMet(cell, adapter)) {
      throw this == AGENTS_HEAP ? NotRun.skipped(absence) : NotRun.unsupported(absence);
    }
  }

  boolean isMet(Cell cell, Adapter adapter) {
    Abilities abilities = Abilities.of(adapter, cell.subject());
    return switch (this) {
      case SWITCHES -> adapter.hasSwitches();
      case OWN_STACKS -> !adapter.hasContexts();
      case SHARED_STACKS -> abilities.sharedStacks();
      case TRANSFER -> abilities.transfer();
      case NESTING -> abilities.nesting() > 1;
      case MIGRATION -> abilities.migration();
      case OWN_FP_CONTROL -> !cell.subject().fpControlPerThread();
      case LAZY_SAVE -> cell.arch().has(Architecture.Trait.LAZY_SAVE);
      case FRAME_CHAIN -> cell.arch().has(Architecture.Trait.FRAME_CHAIN);
      case EXACT_UNWINDING -> cell.arch().has(Architecture.Trait.EXACT_UNWINDING);
      case SANITIZER -> cell.opt().sanitized();
      case AGENTS_HEAP -> adapter.usesAgentsHeap();
      case SAVED_FLOATS -> cell.arch().calleeSaved().stream().anyMatch(Register::floating);
    };
  }
}
