package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Observation.Caught;
import dev.switchcheck.agent.Observation.Computed;
import dev.switchcheck.agent.Observation.Walked;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Values;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Site;
import java.util.List;
import java.util.Optional;

/** Rules about what compiled C and C++ code relies on around a switch. */
public final class Workloads {
  public static final Judge LOCALS = Judge.each(Computed.class, Workloads::locals);
  public static final Judge CLEAN_WALK = Judge.each(Walked.class, Workloads::cleanWalk);
  public static final Judge OWN_EXCEPTIONS = Judge.each(Caught.class, Workloads::ownException);

  private static final int LOCALS_OF_EACH_TYPE = 24;
  private static final long EXPONENT_OF_ONE = 0x3ff0000000000000L;

  private Workloads() {}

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
        String headline =
            "a local %s changed %s"
                .formatted(integer ? "integer" : "double", Arrivals.across(run, seen));
        // Nearly any fault changes a local, so a check that can say more should speak first.
        return Optional.of(
            Finding.mismatch(run, seen, headline, expected, seen.words().word(1 + i))
                .withCause(Finding.Cause.LOCAL_CHANGED));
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
            "a thread-local was not read again " + Arrivals.across(run, seen),
            latest,
            seen.words().word(0)));
  }

  private static Finding wrongPlace(Run run, Observation seen) {
    return Finding.of(
        seen,
        Finding.Cause.WRONG_PLACE,
        "control went to the wrong place at " + run.plan().describe(seen.step()),
        List.of());
  }

  private static Optional<Finding> cleanWalk(Run run, Walked walk) {
    if (walk.end() == Walked.End.CLEAN) {
      return Optional.empty();
    }
    String value = Provenance.value(run, walk.value());
    String cause =
        switch (walk.end()) {
          case NOT_CODE -> "a return address is " + value + ", which is not code";
          case STRAY_LINK -> "a frame link is " + value + ", which is no frame of this coroutine";
          case ENDLESS -> "it is still going after 1024 frames";
          default -> "it crashes on a junk address" + (walk.value() == 0 ? "" : ", " + value);
        };
    String headline =
        "a backtrace in " + Actors.title(run.move(walk).actor()) + " does not end cleanly";
    return Optional.of(
        Finding.of(walk, headline, cause, "the last good frame is").at(walk.lastPc()));
  }

  private static Optional<Finding> ownException(Run run, Caught seen) {
    Move move = run.move(seen);
    String across = Arrivals.across(run, seen);
    long inFlight = run.plan().move(move.departure()).step().site() == Site.CLEANUP ? 1 : 0;
    if (seen.value() != run.leftIn(move, Values.EXCEPTION)) {
      return Optional.of(
          Finding.mismatch(
              run,
              seen,
              "the exception being handled changed " + across,
              run.leftIn(move, Values.EXCEPTION),
              seen.value()));
    }
    if (seen.inFlight() != inFlight) {
      return Optional.of(
          Finding.of(
              seen,
              "std::uncaught_exceptions() changed " + across,
              "expected " + inFlight,
              "found    " + seen.inFlight()));
    }
    return Optional.empty();
  }
}
