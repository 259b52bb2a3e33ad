package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Computed;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import java.util.List;
import java.util.Optional;

/** The rule that compiled C code finds its variables again after a switch. */
public final class LocalsRules {
  public static final Judge LOCALS = Judge.each(Computed.class, LocalsRules::locals);

  private static final int LOCALS_OF_EACH_TYPE = 32;
  private static final long EXPONENT_OF_ONE = 0x3ff0000000000000L;

  private LocalsRules() {}

  private static Optional<Finding> locals(Run run, Computed seen) {
    Move move = run.move(seen);
    if (move.departure() == Move.ENTRY) {
      return Optional.of(wrongPlace(run, seen));
    }
    for (int i = 0; i < 2 * LOCALS_OF_EACH_TYPE; i++) {
      boolean integer = i < LOCALS_OF_EACH_TYPE;
      long value = run.leftIn(move, Values.LOCAL + i);
      long expected = integer ? value : value >>> 12 | EXPONENT_OF_ONE;
      if (seen.words().word(1 + i) != expected) {
        String type =
            switch (run.plan().move(move.departure()).step().site()) {
              case VECTORS -> "vector";
              case ARRAY -> "array";
              default -> integer ? "integer" : "double";
            };
        String headline = "a local %s changed %s".formatted(type, RegisterRules.across(run, seen));
        // Nearly any fault changes a local, so a check that can say more comes first.
        return Optional.of(
            Finding.mismatch(run, seen, headline, expected, seen.words().word(1 + i))
                .withCause(Finding.Cause.LOCAL_CHANGED)
                .seenAs(Symptom.Effect.LOCALS));
      }
    }
    long latest = Values.of(run.lane(), move.actor(), seen.step(), Values.THREAD_LOCAL);
    if (move.operation() == Operation.FINISH || seen.words().word(0) == latest) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.mismatch(
            run,
            seen,
            "a thread-local was not read again " + RegisterRules.across(run, seen),
            latest,
            seen.words().word(0)));
  }

  private static Finding wrongPlace(Run run, Observation seen) {
    return Finding.of(
            seen,
            Finding.Cause.WRONG_PLACE,
            "control went to the wrong place at " + run.plan().describe(seen.step()),
            List.of())
        .seenAs(Symptom.Effect.WRONG_PLACE);
  }
}
