package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Rules about what a shared stack shares, and what is copied when. */
public final class SharedStackRules {
  public static final Judge SAME_ADDRESSES = (run, divergence) -> sameAddresses(run);
  public static final Judge LAZY = Judge.each(Observation.Marker.class, SharedStackRules::lazy);
  public static final Judge LIVE_BYTES_ONLY =
      Judge.each(Observation.DeadCopy.class, SharedStackRules::deadCopy);
  public static final Judge CONTENTS =
      (run, divergence) ->
          divergence
              .filter(found -> found.cause() == Finding.Cause.STACK_CHANGED)
              .filter(found -> run.plan().move(found.step()).stack().isShared())
              .map(Finding::asRule)
              .or(() -> savedRegisters(run, /* needsControl= */ true));

  /** Unlike {@link #CONTENTS}, it does not ask whether the switch keeps the registers of others. */
  public static final Judge EVICTED_KEEP_REGISTERS =
      (run, divergence) -> savedRegisters(run, /* needsControl= */ false);

  private SharedStackRules() {}

  /** Whether the actor who goes on at this point lost its shared stack while it waited. */
  private static boolean wasEvicted(Run run, Observation seen) {
    Move move = run.move(seen);
    return run.plan().moves().subList(move.departure(), seen.step()).stream()
        .anyMatch(between -> between.evicted() == move.next());
  }

  /** A copy that starts too high misses what the switch pushed; only the evicted lose registers. */
  private static Optional<Finding> savedRegisters(Run run, boolean needsControl) {
    boolean keptForOthers = !needsControl;
    for (Observation.Arrived seen : run.all(Observation.Arrived.class).toList()) {
      if (seen.isEntry()) {
        continue;
      }
      Optional<Finding> loss = RegisterRules.anyRegister(run, seen, found -> true);
      if (loss.isPresent()) {
        return keptForOthers && wasEvicted(run, seen)
            ? loss.map(
                found ->
                    found.withDetail(
                        "only after an eviction: does the copy start at the saved sp?"))
            : Optional.empty();
      }
      keptForOthers = true;
    }
    return Optional.empty();
  }

  private static Optional<Finding> sameAddresses(Run run) {
    Map<Integer, Observation.Arrived> firstOn = new HashMap<>();
    for (Observation.Arrived entry : run.all(Observation.Arrived.class).toList()) {
      Move move = run.move(entry);
      if (!entry.isEntry() || !move.stack().isShared()) {
        continue;
      }
      Observation.Arrived first = firstOn.computeIfAbsent(move.stack().shared(), index -> entry);
      if (Math.abs(first.sp() - entry.sp()) > StackSpec.ALLOWANCE) {
        String other = Actors.name(run.move(first).next());
        return Optional.of(
            Finding.of(
                    entry,
                    "%s and %s do not share the addresses of %s"
                        .formatted(
                            other,
                            Actors.name(move.next()),
                            Actors.stackName(move.stack().shared())),
                    "they started with values of sp that are more than 2 KiB apart")
                .seenAs(Symptom.Effect.ADDRESSES.of(first.step())));
      }
    }
    return Optional.empty();
  }

  private static Optional<Finding> lazy(Run run, Observation.Marker marker) {
    Move move = run.move(marker);
    boolean evicted = wasEvicted(run, marker);
    String who = Actors.title(move.next());
    String stack = Actors.stackName(move.stack().shared());
    if (marker.found() == run.leftIn(move, Values.MARKER)) {
      String headline =
          evicted
              ? "%s was saved before anyone else needed %s"
              : "%s was restored although it still occupied %s";
      return Optional.of(
          Finding.of(
                  marker,
                  headline.formatted(who, stack),
                  "a marker that was changed in place while it waited has its old value again")
              .seenAs(Symptom.Effect.MARKER_RESTORED));
    }
    if (marker.found() != run.leftIn(move, Values.POKED)) {
      return Optional.of(
          Finding.mismatch(
                  run,
                  marker,
                  "a marker in the frames of " + who + " was lost",
                  run.leftIn(move, Values.POKED),
                  marker.found())
              .withCause(Finding.Cause.STACK_CHANGED));
    }
    if (marker.copiedToHeap() && !evicted) {
      return Optional.of(
          Finding.of(
                  marker,
                  "%s was saved although it still occupied %s".formatted(who, stack),
                  "a marker that was changed in place while it waited is now on the heap too")
              .seenAs(Symptom.Effect.MARKER_SAVED));
    }
    return Optional.empty();
  }

  private static Optional<Finding> deadCopy(Run run, Observation.DeadCopy copy) {
    String headline =
        "dead bytes of %s were %s at %s"
            .formatted(
                Actors.title(copy.actor()),
                copy.restored() ? "restored" : "saved",
                run.plan().describe(copy.step()));
    return Optional.of(
        Finding.of(
                copy,
                headline,
                "a marker 8 KiB below its sp "
                    + (copy.restored() ? "came back after it was wiped" : "is on the heap"))
            .seenAs(copy.restored() ? Symptom.Effect.NONE : Symptom.Effect.DEAD_BYTES_SAVED));
  }
}
