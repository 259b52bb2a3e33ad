package dev.switchcheck.agent;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.subject.Manifest;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The adapter functions that a subject defines. */
public record Adapter(Set<String> functions) {
  /** The order is that of sca_adapter_functions in adapter.h. */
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
          "sc_shared_stack_destroy");

  private static final List<String> CONTEXT = ALL.subList(0, 2);
  private static final List<String> COROUTINE = ALL.subList(2, 6);
  private static final List<String> SHARED_STACKS = ALL.subList(8, 10);

  /** Refuses an adapter that is not one whole group. */
  public static Adapter of(long features) {
    Adapter adapter =
        new Adapter(
            IntStream.range(0, ALL.size())
                .filter(i -> (features >> i & 1) != 0)
                .mapToObj(ALL::get)
                .collect(Collectors.toSet()));
    if (adapter.hasAny(CONTEXT) == adapter.hasAny(COROUTINE)) {
      throw new Problem(
          "the adapter must define either %s or %s, and it has %s"
              .formatted(
                  String.join(" and ", CONTEXT),
                  String.join(", ", COROUTINE),
                  adapter.hasAny(CONTEXT)
                      ? "some of both"
                      : "none of them. Is it among the sources, and does it include <switchcheck.h>?"));
    }
    for (List<String> group : List.of(CONTEXT, COROUTINE, SHARED_STACKS)) {
      List<String> lacking =
          group.stream().filter(name -> !adapter.functions.contains(name)).toList();
      if (!lacking.isEmpty() && adapter.hasAny(group)) {
        throw new Problem(
            "the adapter lacks "
                + String.join(" and ", lacking)
                + "; <switchcheck.h> says what each must do");
      }
    }
    return adapter;
  }

  private boolean hasAny(List<String> group) {
    return group.stream().anyMatch(functions::contains);
  }

  /** Whether it is a bare make/switch pair, on stacks that the harness owns. */
  public boolean hasContexts() {
    return hasAny(CONTEXT);
  }

  public Abilities abilities(Manifest manifest) {
    return hasContexts()
        ? new Abilities(Abilities.DEEPEST, true, false, manifest.migration())
        : new Abilities(
            Math.min(manifest.maxNesting(), Abilities.DEEPEST),
            functions.contains("sc_transfer"),
            hasAny(SHARED_STACKS),
            manifest.migration());
  }
}
