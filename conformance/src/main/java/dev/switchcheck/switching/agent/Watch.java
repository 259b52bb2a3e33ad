package dev.switchcheck.switching.agent;

/** What the agent observes beyond arrivals. Each has a bit in sca_watch (plan.h). */
public enum Watch {
  MEMORY,
  BOUNDS,
  LIVE_MARKER,
  DEAD_MARKER,
  TABLES,
  FRAME_LINKS,
  WORKLOAD,
  EXCEPTIONS,
  GUARD_SIZE,
  CALLS,
  INTERRUPTED_WALKS,
  PROCESS,
  FORK,
  LAZY_SAVE,
  REFUSALS,
  FAKE_STACKS,
  SHADOW_STACKS;

  @SuppressWarnings("EnumOrdinal") // An ordinal is the bit on the wire.
  long bit() {
    return 1L << ordinal();
  }
}
