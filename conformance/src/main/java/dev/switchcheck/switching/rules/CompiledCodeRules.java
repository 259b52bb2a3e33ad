package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation.Caught;
import dev.switchcheck.switching.agent.Observation.Walked;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Site;
import java.util.Optional;

/** Rules about backtraces and C++ exceptions. */
public final class CompiledCodeRules {
  public static final Judge CLEAN_WALK = Judge.each(Walked.class, CompiledCodeRules::cleanWalk);
  public static final Judge OWN_EXCEPTIONS =
      Judge.each(Caught.class, CompiledCodeRules::ownException);

  private CompiledCodeRules() {}

  private static Optional<Finding> cleanWalk(Run run, Walked walk) {
    if (walk.end() == Walked.End.CLEAN || walk.end() == Walked.End.BLIND) {
      return Optional.empty();
    }
    String value = ValueOrigins.value(run, walk.value());
    String cause =
        switch (walk.end()) {
          case NOT_CODE -> "a return address is " + value + ", which is not code";
          case STRAY_LINK -> "a frame link is " + value + ", which is no frame of this coroutine";
          case ENDLESS -> "it is still going after 1024 frames";
          case WRONG_SP -> "the unwind rules give the caller of the switch a wrong sp";
          case WRONG_FRAME_POINTER ->
              "the unwind rules give the caller of the switch a wrong %s, %s"
                  .formatted(run.arch().framePointer(), value);
          default -> "it crashes on a junk address" + (walk.value() == 0 ? "" : ", " + value);
        };
    boolean interrupted = run.plan().schedule().conditions().signals() != RunConditions.UNSTEPPED;
    boolean reachedCaller =
        walk.end() == Walked.End.WRONG_SP || walk.end() == Walked.End.WRONG_FRAME_POINTER;
    String start =
        interrupted
            ? "in a signal handler that interrupts " + run.plan().describe(walk.step())
            : "in " + Actors.title(run.move(walk).actor());
    return Optional.of(
        Finding.of(
                walk,
                "a backtrace does not end cleanly",
                "it begins " + start,
                cause,
                reachedCaller ? "the signal came" : "the last good frame is")
            .at(walk.lastPc())
            .seenAs(interrupted ? Symptom.Effect.NONE : Symptom.Effect.BACKTRACE));
  }

  /** Says so if no walk could begin at an interrupted instruction. */
  public static Optional<String> blindWalk(Run run) {
    return run.all(Walked.class)
        .filter(walk -> walk.end() == Walked.End.BLIND)
        .findFirst()
        .map(
            any ->
                "with this compiler and system, not even switchcheck's own C can be unwound from each instruction");
  }

  private static Optional<Finding> ownException(Run run, Caught seen) {
    Move move = run.move(seen);
    String across = RegisterRules.across(run, seen);
    long inFlight = run.plan().move(move.departure()).step().site() == Site.CLEANUP ? 1 : 0;
    if (seen.inherited() != 0) {
      return Optional.of(
          Finding.of(
                  seen,
                  Actors.title(move.next()) + " inherited another's count of uncaught exceptions",
                  "std::uncaught_exceptions() is "
                      + seen.inherited()
                      + " although it has thrown nothing")
              .seenAs(Symptom.Effect.INHERITED_EXCEPTIONS));
    }
    if (seen.value() != run.leftIn(move, Values.EXCEPTION)) {
      return Optional.of(
          Finding.mismatch(
                  run,
                  seen,
                  "the exception being handled changed " + across,
                  run.leftIn(move, Values.EXCEPTION),
                  seen.value())
              .seenAs(Symptom.Effect.CAUGHT_EXCEPTION));
    }
    if (seen.inFlight() != inFlight) {
      return Optional.of(
          Finding.of(
                  seen,
                  "std::uncaught_exceptions() changed " + across,
                  "expected " + inFlight,
                  "found    " + seen.inFlight())
              .seenAs(Symptom.Effect.EXCEPTIONS_IN_FLIGHT));
    }
    return Optional.empty();
  }
}
