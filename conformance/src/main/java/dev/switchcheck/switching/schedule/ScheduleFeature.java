package dev.switchcheck.switching.schedule;

/** What a check wants in its random schedules, beyond the everyday steps. */
public enum ScheduleFeature {
  /** Some coroutines on shared stacks, where the subject has them. */
  SHARED_STACKS,
  /** Most coroutines on shared stacks. */
  CROWDED_STACKS,
  MANY_TRANSFERS,
  DEEP_CHAINS,
  /** Frames that take most of a stack are common, not rare. */
  LARGE_FRAMES,
  FP_CHANGES,
  EXCEPTION_SITES,
  CALLER_SHAPES,
  FILLS,
  OVERFLOWS,
  THREADS,
  MIGRATION,
  LANES
}
