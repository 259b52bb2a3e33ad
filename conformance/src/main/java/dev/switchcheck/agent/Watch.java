package dev.switchcheck.agent;

/** What the agent observes beyond arrivals. The order is that of sca_watch in program.h. */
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
  CALLS;

  @SuppressWarnings("EnumOrdinal") // The order is the protocol.
  long bit() {
    return 1L << ordinal();
  }
}
