package dev.switchcheck.check;

import dev.switchcheck.agent.Adapter;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.schedule.Abilities;

/** Something that a check needs from the subject or the architecture. */
public enum Need {
  SWITCHES("the adapter has only the runtime group"),
  OWN_STACKS("a context adapter does not own its stacks"),
  SHARED_STACKS("the adapter has no sc_shared_stack_create"),
  TRANSFER("the adapter has no sc_transfer"),
  NESTING("max-nesting is 1"),
  MIGRATION("the manifest does not say migration = true"),
  SAVED_FLOATS("this ABI has no callee-saved floating-point register");

  private final String absence;

  Need(String absence) {
    this.absence = absence;
  }

  String absence() {
    return absence;
  }

  boolean isMet(Architecture arch, Adapter adapter, Abilities abilities) {
    return switch (this) {
      case SWITCHES -> adapter.hasSwitches();
      case OWN_STACKS -> !adapter.hasContexts();
      case SHARED_STACKS -> abilities.sharedStacks();
      case TRANSFER -> abilities.transfer();
      case NESTING -> abilities.nesting() > 1;
      case MIGRATION -> abilities.migration();
      case SAVED_FLOATS -> arch.calleeSaved().stream().anyMatch(Architecture.Register::floating);
    };
  }
}
