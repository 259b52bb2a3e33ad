package dev.switchcheck.bench;

import java.util.Locale;

/** One thing that is measured, and how the benchmark program is asked for it. */
enum Measure {
  SWITCH_PRIVATE("Switch on a private stack", Workload.SWITCHES, false, 1, 120),
  SWITCH_INEXACT(
      "The same, with floating-point status flags that differ",
      Workload.INEXACT_SWITCHES,
      false,
      1,
      120),
  SWITCH_SHARED_120("Switch on a shared stack, 120 B live", Workload.SWITCHES, true, 2, 120),
  SWITCH_SHARED_4096("Switch on a shared stack, 4 KiB live", Workload.SWITCHES, true, 2, 4096),
  RING("Switch in a ring of 10,000 private stacks", Workload.SWITCHES, false, 10_000, 120),
  CREATE_DESTROY("Create, run and destroy", Workload.LIVES, false, 64, 0),
  MEMORY_PRIVATE(
      "Memory per suspended coroutine, private stacks", Workload.MEMORY, false, 10_000, 120),
  MEMORY_SHARED(
      "Memory per suspended coroutine, one shared stack", Workload.MEMORY, true, 10_000, 120);

  private enum Workload {
    SWITCHES,
    INEXACT_SWITCHES,
    LIVES,
    MEMORY
  }

  private final String title;
  private final Workload workload;
  private final boolean shared;
  private final int tasks;
  private final int liveBytes;

  Measure(String title, Workload workload, boolean shared, int tasks, int liveBytes) {
    this.title = title;
    this.workload = workload;
    this.shared = shared;
    this.tasks = tasks;
    this.liveBytes = liveBytes;
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String title() {
    return title;
  }

  String unit() {
    return workload == Workload.MEMORY ? "B" : "ns";
  }

  boolean needsSharedStacks() {
    return shared;
  }

  /** Why a context adapter's figure is not quite like a coroutine adapter's, if it is not. */
  String noteForContexts() {
    return switch (workload) {
      case SWITCHES, INEXACT_SWITCHES -> tasks > 1 ? "a page for each context" : "";
      case LIVES -> "allocates no stack";
      case MEMORY -> "on the harness's stacks";
    };
  }

  @SuppressWarnings("EnumOrdinal") // An ordinal is the value on the wire.
  long[] request() {
    return new long[] {workload.ordinal(), shared ? 1 : 0, tasks, liveBytes};
  }
}
