package dev.switchcheck.runtime.program;

/** A part of the runtime group, known by one of its functions. */
public enum Part {
  TASKS("sc_spawn"),
  CONDITIONS("sc_cond_wait"),
  DESCRIPTORS("sc_poll"),
  SHARED_STACKS("sc_spawn_shared"),
  HOOKS("sc_enable_hooks");

  private final String function;

  Part(String function) {
    this.function = function;
  }

  public String function() {
    return function;
  }

  public String absence() {
    return "the adapter has no " + function;
  }
}
