package dev.switchcheck.scheduler.script;

/** A feature of the runtime group, known by one of its functions. */
public enum SchedulerFeature {
  TASKS("sc_spawn", "tasks"),
  CONDITIONS("sc_cond_wait", "condition variables"),
  DESCRIPTORS("sc_poll", "descriptors"),
  SHARED_STACKS("sc_spawn_shared", "shared stacks"),
  HOOKS("sc_enable_hooks", "hooked calls");

  private final String function;

  private final String part;

  SchedulerFeature(String function, String part) {
    this.part = part;
    this.function = function;
  }

  public String function() {
    return function;
  }

  /** What a pass says if it had to do without this feature. */
  public String omission() {
    return "left out " + part + ": " + absence();
  }

  public String absence() {
    return "the adapter has no " + function;
  }
}
