package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Values;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Stack;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Rules about what a shared stack shares, and what is copied when. */
public final class SharedStacks {
  public static final Judge SAME_ADDRESSES = (run, derailment) -> sameAddresses(run);
  public static final Judge LAZY = Judge.each(Observation.Marker.class, SharedStacks::lazy);
  public static final Judge LIVE_BYTES_ONLY =
      Judge.each(Observation.DeadCopy.class, SharedStacks::deadCopy);
  public static final Judge CONTENTS =
      (run, derailment) ->
          derailment
              .filter(found -> found.cause() == Finding.Cause.STACK_CHANGED)
              .filter(found -> run.plan().move(found.step()).stack().isShared())
              .map(Finding::asRule)
              .or(() -> savedRegisters(run));

  private SharedStacks() {}

  /** Whether the actor who goes on at this point lost its shared stack while it waited. */
  private static boolean wasEvicted(Run run, Observation seen) {
    Move move = run.move(seen);
    return run.plan().moves().subList(move.departure(), seen.step()).stream()
        .anyMatch(between -> between.evicted() == move.next());
  }

  /** A copy that starts too high misses what the switch pushed; only the evicted lose registers. */
  private static Optional<Finding> savedRegisters(Run run) {
    boolean keptForOthers = false;
    for (Observation.Arrived seen : run.all(Observation.Arrived.class).toList()) {
      if (seen.isEntry()) {
        continue;
      }
      Optional<Finding> loss = Arrivals.anyRegister(run, seen, found -> true);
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
      if (Math.abs(first.sp() - entry.sp()) > Stack.ALLOWANCE) {
        String other = Actors.name(run.move(first).next());
        return Optional.of(
            Finding.of(
                entry,
                "%s and %s do not share the addresses of %s"
                    .formatted(
                        other, Actors.name(move.next()), Actors.stackName(move.stack().shared())),
                "%s started at sp = 0x%x".formatted(other, first.sp()),
                "%s started at sp = 0x%x".formatted(Actors.name(move.next()), entry.sp())));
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
              "a marker that was changed in place while it waited has its old value again"));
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
              "a marker that was changed in place while it waited is now on the heap too"));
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
                + (copy.restored() ? "came back after it was wiped" : "is on the heap")));
  }
}
