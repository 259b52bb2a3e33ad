package dev.switchcheck.protocol;

import dev.switchcheck.problem.Problem;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The adapter functions that a subject defines. */
public record Adapter(Set<String> functions) {
  /** Each function's index is its bit in the greeting. */
  private static final List<String> ALL =
      List.of(
          "sc_context_make",
          "sc_context_switch",
          "sc_create",
          "sc_resume",
          "sc_yield",
          "sc_destroy",
          "sc_thread_init",
          "sc_transfer",
          "sc_shared_stack_create",
          "sc_shared_stack_destroy",
          "sc_spawn",
          "sc_run",
          "sc_task_yield",
          "sc_sleep",
          "sc_cond_create",
          "sc_cond_destroy",
          "sc_cond_wait",
          "sc_cond_signal",
          "sc_cond_broadcast",
          "sc_poll",
          "sc_read",
          "sc_write",
          "sc_close",
          "sc_spawn_shared",
          "sc_enable_hooks",
          "sca_malloc_is_watched");

  private static final List<String> CONTEXT = ALL.subList(0, 2);
  private static final List<String> COROUTINE = ALL.subList(2, 6);
  private static final List<String> SHARED_STACKS = ALL.subList(8, 10);
  private static final List<String> RUNTIME = ALL.subList(10, ALL.size() - 1);
  private static final List<String> TASKS = ALL.subList(10, 14);
  private static final List<String> CONDITIONS = ALL.subList(14, 19);
  private static final List<String> DESCRIPTORS = ALL.subList(19, 23);

  /** Refuses an adapter that is not one whole group. */
  public static Adapter of(long features) {
    Adapter adapter =
        new Adapter(
            IntStream.range(0, ALL.size())
                .filter(i -> (features >> i & 1) != 0)
                .mapToObj(ALL::get)
                .collect(Collectors.toSet()));
    if (adapter.hasSwitches()
        ? adapter.hasAny(CONTEXT) && adapter.hasAny(COROUTINE)
        : !adapter.hasRuntime()) {
      throw new Problem(
          "the adapter must define either %s or %s, and it has %s"
              .formatted(
                  String.join(" and ", CONTEXT),
                  String.join(", ", COROUTINE),
                  adapter.hasAny(CONTEXT)
                      ? "some of both"
                      : "none of them. Is it among the sources, and does it include <switchcheck.h>?"));
    }
    List.of(CONTEXT, COROUTINE, SHARED_STACKS).forEach(group -> adapter.require(group, group));
    return adapter;
  }

  /** Refuses a runtime group that has only part of a set. */
  public Adapter withWholeRuntime() {
    require(TASKS, RUNTIME);
    require(CONDITIONS, CONDITIONS);
    require(DESCRIPTORS, DESCRIPTORS);
    require(SHARED_STACKS, List.of("sc_spawn_shared"));
    return this;
  }

  private void require(List<String> needed, List<String> ifAnyOf) {
    List<String> lacking = needed.stream().filter(name -> !functions.contains(name)).toList();
    if (!lacking.isEmpty() && hasAny(ifAnyOf)) {
      throw new Problem(
          "the adapter lacks "
              + String.join(" and ", lacking)
              + "; <switchcheck.h> says what each must do");
    }
  }

  /** Whether it has the context group or the coroutine group. */
  public boolean hasSwitches() {
    return hasAny(CONTEXT) || hasAny(COROUTINE);
  }

  public boolean hasRuntime() {
    return hasAny(RUNTIME);
  }

  private boolean hasAny(List<String> group) {
    return group.stream().anyMatch(functions::contains);
  }

  /** Whether it is a bare make/switch pair, on stacks that the harness owns. */
  public boolean hasContexts() {
    return hasAny(CONTEXT);
  }

  public boolean hasSharedStacks() {
    return !hasContexts() && hasAny(SHARED_STACKS);
  }

  /** False if the subject brings an allocator of its own, which takes the place of the agent's. */
  public boolean usesAgentsHeap() {
    return functions.contains("sca_malloc_is_watched");
  }
}
