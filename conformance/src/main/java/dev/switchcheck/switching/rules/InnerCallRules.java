package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Clobbered;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.rules.Finding.Cause;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Register;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Names what a call inside the library lost, where no probe could see it. */
public final class InnerCallRules {
  /** On a shared stack, a register may just have been reloaded from frames that were damaged. */
  public static final Judge LOST_REGISTER =
      (run, divergence) ->
          divergence
              .filter(found -> found.cause() == Cause.DEATH || found.cause() == Cause.WRONG_PLACE)
              .filter(any -> !run.plan().schedule().sharesStacks())
              .flatMap(found -> blame(run, found));

  /** At -O0 the caller's frame pointer hides this, and with optimisation the caller crashes. */
  public static final Judge MOVED_SP =
      Judge.each(
          Observation.Shifted.class,
          (run, seen) ->
              Optional.of(
                      Finding.of(
                              seen,
                              Divergence.movedSp(run, seen, seen.bytes()),
                              "from a call inside the library, which began")
                          .at(seen.function())
                          .seenAs(Symptom.Effect.MOVED_SP))
                  .filter(
                      any -> seen.bytes() < 0 || !run.arch().has(Architecture.Trait.CALLEE_POPS)));

  private InnerCallRules() {}

  private static Optional<Finding> blame(Run run, Finding divergence) {
    return run.all(Clobbered.class).findFirst().map(seen -> describe(run, seen, divergence));
  }

  private static Finding describe(Run run, Clobbered seen, Finding divergence) {
    List<Register> integers =
        run.arch().calleeSaved().stream()
            .filter(register -> register.kind() == Register.Bank.INTEGER)
            .sorted(Comparator.comparing(Register::place))
            .toList();
    List<String> names =
        integers.stream()
            .filter(register -> (seen.registers() >> register.place() & 1) != 0)
            .map(Register::name)
            .toList();
    // Inline assembly may declare most registers clobbered, and then the cause lies elsewhere.
    if (2 * names.size() > integers.size()) {
      return divergence.withDetail(
          "before that, a call inside the library did not keep " + String.join(" ", names));
    }
    List<String> details =
        new ArrayList<>(
            ValueOrigins.compare(run, seen.expected(), seen.found(), run.arch().wordMask()));
    if (names.size() > 1) {
      details.add("so did " + String.join(" ", names.subList(1, names.size())));
    }
    details.add("and then: " + divergence.headline());
    details.add("the library itself relied on it, across a call that began");
    return new Finding(
        divergence.step(),
        Cause.RULE,
        names.get(0) + " changed " + RegisterRules.across(run, seen),
        details,
        List.of(seen.function()),
        divergence.symptom());
  }
}
