package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation.Clobbered;
import dev.switchcheck.agent.Run;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.judge.Finding.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Names the register whose loss derailed the library's own code before a probe could see it. */
public final class InnerCalls {
  /** On a shared stack, a register may just have been reloaded from frames that were damaged. */
  public static final Judge LOST_REGISTER =
      (run, derailment) ->
          derailment
              .filter(found -> found.cause() == Cause.DEATH || found.cause() == Cause.WRONG_PLACE)
              .filter(any -> !run.plan().schedule().sharesStacks())
              .flatMap(found -> blame(run, found));

  private InnerCalls() {}

  private static Optional<Finding> blame(Run run, Finding derailment) {
    return run.all(Clobbered.class).findFirst().map(seen -> describe(run, seen, derailment));
  }

  private static Finding describe(Run run, Clobbered seen, Finding derailment) {
    List<Architecture.Register> integers =
        run.arch().calleeSaved().stream().filter(register -> !register.floating()).toList();
    List<String> names =
        IntStream.range(0, integers.size())
            .filter(i -> (seen.registers() >> i & 1) != 0)
            .mapToObj(i -> integers.get(i).name())
            .toList();
    // Inline assembly may declare most registers clobbered, and then the cause lies elsewhere.
    if (2 * names.size() > integers.size()) {
      return derailment.withDetail(
          "before that, a call inside the library did not keep " + String.join(" ", names));
    }
    List<String> details = new ArrayList<>(Provenance.compare(run, seen.expected(), seen.found()));
    if (names.size() > 1) {
      details.add("so did " + String.join(" ", names.subList(1, names.size())));
    }
    details.add("and then: " + derailment.headline());
    details.add("the library itself relied on it, across a call that began");
    return new Finding(
        derailment.step(),
        Cause.RULE,
        names.get(0) + " changed " + Arrivals.across(run, seen),
        details,
        List.of(seen.function()));
  }
}
