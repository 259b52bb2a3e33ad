package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Observation.Arrived;
import dev.switchcheck.agent.Observation.Changed;
import dev.switchcheck.agent.Observation.Created;
import dev.switchcheck.agent.Observation.Damaged;
import dev.switchcheck.agent.Observation.Departed;
import dev.switchcheck.agent.Run;
import dev.switchcheck.judge.Finding.Cause;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.supervisor.Ending;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The point at which a run left its plan, if it did.
 *
 * @param before the run up to there; registers seen at a wrong arrival would only mislead
 * @param finding absent too where a creation had every right to fail
 */
record Derailment(Run before, Optional<Finding> finding) {
  private static final int SIGABRT = 6;
  private static final int NEARBY_BYTES = 4096;

  static Derailment of(Run run) {
    List<Observation> observations = run.observations();
    Map<Integer, Departed> departures = new HashMap<>();
    for (int i = 0; i < observations.size(); i++) {
      Observation seen = observations.get(i);
      if (seen instanceof Departed departed) {
        departures.put(departed.step(), departed);
      }
      Optional<Finding> finding = examine(run, seen, departures);
      if (finding.isPresent()) {
        Stream<Observation> sound =
            observations.stream()
                .limit(i)
                .filter(
                    o ->
                        !(seen instanceof Changed
                            && o instanceof Arrived
                            && o.step() == seen.step()));
        boolean excused = seen instanceof Created created && mayFail(run, created);
        return new Derailment(run.with(sound.toList()), excused ? Optional.empty() : finding);
      }
    }
    boolean ended =
        run.lane() > 0
            || (!observations.isEmpty()
                && observations.get(observations.size() - 1) instanceof Observation.Ended);
    boolean whole = ended && run.ending().kind() == Ending.Kind.COMPLETED;
    return new Derailment(run, whole || gaveUp(run) ? Optional.empty() : Optional.of(death(run)));
  }

  /** A call under it was failed, or the library is full; but max-nesting is a promise. */
  private static boolean mayFail(Run run, Created created) {
    List<Operation> before =
        run.plan().moves().subList(0, created.step()).stream().map(Move::operation).toList();
    int alive =
        Collections.frequency(before, Operation.CREATE)
            - Collections.frequency(before, Operation.DESTROY);
    return created.callWasFailed()
        || (run.move(created).nesting() == 0 && alive >= Actors.LEAST_CAPACITY);
  }

  /**
   * Whether the library stopped the program on purpose, with cause: a mapping failed, or an
   * overflow passed a sentinel on its way to the guard.
   */
  private static boolean gaveUp(Run run) {
    Ending ending = run.ending();
    boolean onPurpose =
        ending.kind() == Ending.Kind.SIGNALLED
            ? ending.code() == SIGABRT
            : ending.kind() == Ending.Kind.EXITED && ending.code() != 0;
    Operation during = run.plan().move(lastStep(run)).operation();
    boolean starved =
        run.plan().schedule().conditions().failingCall() != 0
            && (during == Operation.CREATE || during == Operation.OPEN_STACK);
    return onPurpose
        && (starved
            || run.all(Observation.Floor.class)
                .anyMatch(floor -> run.move(floor).operation() == Operation.OVERFLOW));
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
      return Optional.of(Memory.describe(run, damaged));
    }
    if (seen instanceof Created created && created.handle() == 0) {
      Move move = run.move(created);
      String function =
          move.operation() == Operation.CREATE ? "sc_create" : "sc_shared_stack_create";
      String headline =
          "%s returned NULL for a stack of %d bytes at %s"
              .formatted(function, move.stack().size(), run.plan().describe(seen.step()));
      return Optional.of(Finding.of(seen, Cause.NOT_CREATED, headline, run.ending().lastWords()));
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
      long shift = arrived.sp() - left.sp();
      String headline =
          "sp came back %d bytes too %s in %s"
              .formatted(Math.abs(shift), shift < 0 ? "low" : "high", Actors.title(move.next()));
      return Optional.of(
          Finding.of(
              arrived,
              Cause.WRONG_PLACE,
              headline + when,
              Provenance.compare(run, left.sp(), arrived.sp())));
    }
    String found =
        arrived.isEntry()
            ? "that an entry function was called, with " + Provenance.value(run, arrived.argument())
            : other
                .map(
                    actor ->
                        "that "
                            + Actors.title(actor)
                            + " went on, from "
                            + (actor == move.next() ? "an earlier switch" : "its switch"))
                .orElse(
                    "a return with sp = "
                        + Provenance.value(run, arrived.sp())
                        + ", where nobody waits");
    return Optional.of(
        Finding.of(
            arrived,
            Cause.WRONG_PLACE,
            "control went to the wrong place" + when,
            List.of(expected, "found    " + found)));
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
    details.addAll(Provenance.compare(run, changed.expected(), changed.found()));
    String headline =
        "the frames of %s%s changed while it waited".formatted(Actors.title(move.next()), shared);
    return Finding.of(changed, Cause.STACK_CHANGED, headline, details);
  }

  private static Finding death(Run run) {
    Ending ending = run.ending();
    int step = lastStep(run);
    List<String> details = new ArrayList<>();
    if (ending.kind() == Ending.Kind.SIGNALLED && ending.faultAddress() != 0) {
      details.add("address " + Provenance.value(run, ending.faultAddress()));
    }
    details.addAll(ending.lastWords());
    return new Finding(
        step,
        Cause.DEATH,
        ending.words() + " at " + run.plan().describe(step),
        details,
        ending.frames());
  }
}
