package dev.switchcheck.switching.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.RunConditions;
import java.util.Optional;
import java.util.Set;

/** The rule that a signal at any instruction harms nothing. */
public final class SignalRules {
  /** Registers that are wrong for other reasons are left to their own checks. */
  public static final Judge NO_FRAME_IN_REGISTERS =
      Judge.each(
          Observation.Arrived.class,
          (run, seen) -> RegisterRules.anyRegister(run, seen, SignalRules::isFromFrame));

  private static final Set<String> TRAPS = Set.of("SIGTRAP", "SIGILL");

  private SignalRules() {}

  private static boolean isFromFrame(long found) {
    int half = (int) Values.SIGNAL_FRAME;
    return (int) found == half || (int) (found >>> 32) == half;
  }

  /** Says so if the other threads could not switch at each instruction of the first one. */
  public static Optional<String> interleavingCutShort(Run run) {
    return run.all(Observation.Blocked.class)
        .map(
            seen ->
                "threads were interleaved only until a switch (%s) blocked another thread, as a lock does"
                    .formatted(run.move(seen).words()))
        .findFirst();
  }

  /** The stepped thread cannot block a trap, so one that no handler saw came in another thread. */
  static boolean diedOfStepping(Run run) {
    Ending ending = run.ending();
    return run.plan().schedule().conditions().signals() != RunConditions.UNSTEPPED
        && ending.kind() == Ending.Reason.SIGNALLED
        && TRAPS.contains(Ending.signalName(ending.code()))
        && ending.frames().isEmpty();
  }

  /** Why a part of the run was not stepped, if that is so. */
  public static Optional<String> gap(Run run) {
    if (diedOfStepping(run)) {
      return Optional.of(
          "a thread that blocks "
              + Ending.signalName(run.ending().code())
              + " ran the code that was being stepped through");
    }
    return run.all(Observation.Stepped.class)
        .filter(seen -> !seen.whole())
        .map(
            seen ->
                "a switch (%s) takes more than %d instructions, too many to step through"
                    .formatted(run.move(seen).words(), seen.instructions()))
        .findFirst();
  }
}
