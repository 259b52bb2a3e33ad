package dev.switchcheck.switching.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Arrived;
import dev.switchcheck.switching.agent.Observation.Changed;
import dev.switchcheck.switching.agent.Observation.Created;
import dev.switchcheck.switching.agent.Observation.Damaged;
import dev.switchcheck.switching.agent.Observation.Departed;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.rules.Finding.Cause;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The point at which a run left its plan, if it did.
 *
 * @param before the run up to there; without the registers that were seen at a wrong arrival
 * @param finding also absent where a creation was allowed to fail
 */
record Divergence(Run before, Optional<Finding> finding) {
  private static final int SIGABRT = 6;
  private static final int NEARBY_BYTES = 4096;

  static Divergence of(Run run) {
    List<Observation> observations = run.observations();
    Map<Integer, Departed> departures = new HashMap<>();
    for (int i = 0; i < observations.size(); i++) {
      Observation seen = observations.get(i);
      if (seen instanceof Departed departed) {
        departures.put(departed.step(), departed);
      }
      Optional<Finding> finding = examine(run, seen, departures);
      if (finding.isPresent()) {
        List<Observation> before = new ArrayList<>(observations.subList(0, i));
        // Registers that were reloaded from damaged frames say nothing about the switch.
        before.removeIf(
            o -> seen instanceof Changed && o instanceof Arrived && o.step() == seen.step());
        boolean excused = seen instanceof Created created && mayFail(run, created);
        return new Divergence(run.with(before), excused ? Optional.empty() : finding);
      }
    }
    boolean ended =
        run.lane() > 0
            || (!observations.isEmpty()
                && observations.get(observations.size() - 1) instanceof Observation.Ended);
    boolean whole = ended && run.ending().kind() == Ending.Reason.COMPLETED;
    boolean excused = abortedWithCause(run) || SignalRules.diedOfStepping(run);
    return new Divergence(run, whole || excused ? Optional.empty() : Optional.of(death(run)));
  }

  /** Creation may fail for an extreme size or a failed call, or if the root has made many. */
  private static boolean mayFail(Run run, Created created) {
    List<Operation> before =
        run.plan().moves().subList(0, created.step()).stream().map(Move::operation).toList();
    int alive =
        Collections.frequency(before, Operation.CREATE)
            - Collections.frequency(before, Operation.DESTROY);
    return created.callWasFailed()
        || run.move(created).stack().isExtreme()
        || (run.move(created).nesting() == 0 && alive >= Actors.LEAST_CAPACITY);
  }

  /**
   * Whether the library stopped the program on purpose, with cause: a mapping failed, a size was
   * extreme, or an overflow passed a sentinel on its way to the guard.
   */
  private static boolean abortedWithCause(Run run) {
    Ending ending = run.ending();
    boolean onPurpose =
        ending.kind() == Ending.Reason.SIGNALLED
            ? ending.code() == SIGABRT
            : ending.kind() == Ending.Reason.EXITED && ending.code() != 0;
    Operation during = run.plan().move(lastStep(run)).operation();
    boolean callFailed =
        run.plan().schedule().conditions().failingCall() != 0
            && (during == Operation.CREATE || during == Operation.OPEN_STACK);
    if (run.plan().schedule().hasExtremeStack()) {
      return onPurpose || ending.kind() == Ending.Reason.OUT_OF_MEMORY;
    }
    return onPurpose
        && (callFailed
            || run.all(Observation.StackLimit.class)
                .anyMatch(limit -> run.move(limit).operation() == Operation.OVERFLOW));
  }

  private static int lastStep(Run run) {
    return Math.max(0, Math.min(run.ending().step(), run.plan().moves().size() - 1));
  }

  private static Optional<Finding> examine(
      Run run, Observation seen, Map<Integer, Departed> departures) {
    if (seen instanceof Arrived arrived) {
      return misplaced(run, arrived, departures);
    }
    if (seen instanceof Changed changed) {
      return Optional.of(changed(run, changed));
    }
    if (seen instanceof Damaged damaged) {
      return Optional.of(MemoryRules.describe(run, damaged));
    }
    if (seen instanceof Created created && created.handle() == 0) {
      Move move = run.move(created);
      String function =
          move.operation() == Operation.CREATE ? "sc_create" : "sc_shared_stack_create";
      String headline =
          "%s returned NULL for a stack of %d bytes at %s"
              .formatted(function, move.stack().size(), run.plan().describe(seen.step()));
      Finding finding =
          Finding.of(seen, Cause.NOT_CREATED, headline, run.ending().lastWords())
              .seenAs(Symptom.Effect.NOT_CREATED);
      boolean large = move.stack().size() > StackSpec.USUAL.size();
      return Optional.of(
          large ? finding.withDetail(StackLimitRules.LIMIT_ADVICE + "BYTES") : finding);
    }
    return Optional.empty();
  }

  private static Optional<Finding> misplaced(
      Run run, Arrived arrived, Map<Integer, Departed> departures) {
    Move move = run.move(arrived);
    Departed left = departures.get(move.departure());
    boolean right =
        arrived.isEntry()
            ? move.enters()
            : move.operation().switches() && left != null && left.sp() == arrived.sp();
    if (right) {
      return Optional.empty();
    }
    String when = " at " + run.plan().describe(arrived.step());
    String expected =
        "expected " + Actors.title(move.next()) + (move.enters() ? " to start" : " to go on");
    Optional<Integer> other =
        departures.values().stream()
            .filter(departed -> departed.sp() == arrived.sp())
            .max(Comparator.comparing(Departed::step))
            .map(departed -> run.move(departed).actor());
    if (!arrived.isEntry()
        && other.isEmpty()
        && left != null
        && Math.abs(arrived.sp() - left.sp()) < NEARBY_BYTES) {
      return Optional.of(
          Finding.of(
                  arrived,
                  Cause.WRONG_PLACE,
                  movedSp(run, arrived, arrived.sp() - left.sp()),
                  List.of())
              .seenAs(Symptom.Effect.MOVED_SP));
    }
    String found =
        "a return with sp = %s, where nobody waits"
            .formatted(ValueOrigins.value(run, arrived.sp()));
    if (arrived.isEntry()) {
      found =
          "that an entry function was called, with " + ValueOrigins.value(run, arrived.argument());
    } else if (other.isPresent()) {
      String from = other.get() == move.next() ? "an earlier switch" : "its switch";
      found = "that " + Actors.title(other.get()) + " went on, from " + from;
    }
    String headline = "control went to the wrong place" + when;
    return Optional.of(
        Finding.of(arrived, Cause.WRONG_PLACE, headline, List.of(expected, "found    " + found))
            .seenAs(Symptom.Effect.WRONG_PLACE));
  }

  static String movedSp(Run run, Observation seen, long shift) {
    return "sp came back %d bytes too %s in %s at %s"
        .formatted(
            Math.abs(shift),
            shift < 0 ? "low" : "high",
            Actors.title(run.move(seen).next()),
            run.plan().describe(seen.step()));
  }

  private static Finding changed(Run run, Changed changed) {
    Move move = run.move(changed);
    String shared =
        move.stack().isShared()
            ? " on shared stack " + Actors.stackName(move.stack().shared())
            : "";
    List<String> details = new ArrayList<>();
    long live =
        run.at(move.departure(), Departed.class).map(left -> left.top() - left.sp()).orElse(0L);
    details.add(
        "%d of %d live bytes differ, the first at offset %d from sp"
            .formatted(changed.bytes(), live, changed.offset()));
    details.addAll(
        ValueOrigins.compare(run, changed.expected(), changed.found(), run.arch().wordMask()));
    String headline =
        "the frames of %s%s changed while it waited".formatted(Actors.title(move.next()), shared);
    return Finding.of(changed, Cause.STACK_CHANGED, headline, details)
        .seenAs(Symptom.Effect.FRAMES);
  }

  private static Finding death(Run run) {
    Ending ending = run.ending();
    int step = lastStep(run);
    List<String> details = new ArrayList<>();
    if (ending.kind() == Ending.Reason.SIGNALLED && ending.faultAddress() != 0) {
      details.add(ValueOrigins.faultAddress(run, ending.faultAddress()));
    }
    details.addAll(ending.lastWords());
    return new Finding(
            step,
            Cause.DEATH,
            ending.words()
                + (ending.isAtStartUp() ? " in a constructor" : " at " + run.plan().describe(step)),
            details,
            ending.frames())
        .seenAs(Symptom.Effect.DEATH);
  }
}
