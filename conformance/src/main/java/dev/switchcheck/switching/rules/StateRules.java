package dev.switchcheck.switching.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.agent.Observation.Compared;
import dev.switchcheck.switching.agent.Observation.Compared.Aspect;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.schedule.Actors;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rules about the state of the thread and the process around a schedule. */
public final class StateRules {
  public static final Judge SIGNAL_STATE =
      unchanged(Aspect.SIGNAL_MASK, StateRules::signalMask)
          .or(unchanged(Aspect.SIGNAL_STACK, StateRules::signalStack));
  public static final Judge WAITING_ERRNO =
      unchanged(Aspect.WAITING_ERRNO, StateRules::waitingErrno);
  public static final Judge LAZY_SAVE = unchanged(Aspect.LAZY_SAVE, StateRules::lazySave);
  public static final Judge SANITIZER_STACK =
      unchanged(Aspect.SANITIZER_STACK, StateRules::sanitizerStack);

  public static final Judge FAKE_STACKS =
      Judge.explainingDeath(
          any -> true,
          "detect_stack_use_after_return was on, so locals were on a fake stack, which a null token for __sanitizer_start_switch_fiber frees");

  public static final Judge FORK =
      unchanged(Aspect.FORKED_CHILD, StateRules::forkedChild).or(StateRules::parent);

  private static final int MOST_SIGNALS_NAMED = 6;

  private StateRules() {}

  private static Judge unchanged(Aspect state, BiFunction<Run, Compared, Finding> describe) {
    return Judge.each(
        Compared.class,
        (run, seen) ->
            seen.state() == state && seen.expected() != seen.found()
                ? Optional.of(describe.apply(run, seen))
                : Optional.empty());
  }

  private static String when(Run run, Compared seen) {
    return " at " + run.plan().describe(seen.step());
  }

  private static Finding signalMask(Run run, Compared seen) {
    long blocked = seen.found() & ~seen.expected();
    int[] signals =
        BitSet.valueOf(new long[] {blocked != 0 ? blocked : seen.expected() & ~seen.found()})
            .stream()
            .toArray();
    String names =
        IntStream.of(signals)
            .limit(MOST_SIGNALS_NAMED)
            .mapToObj(bit -> Ending.signalName(bit + 1))
            .collect(Collectors.joining(" "));
    return Finding.of(
        seen,
        "the thread's signal mask changed" + when(run, seen),
        (blocked != 0 ? "now blocked: " : "no longer blocked: ")
            + names
            + (signals.length > MOST_SIGNALS_NAMED ? " and more" : ""));
  }

  private static Finding signalStack(Run run, Compared seen) {
    return Finding.of(
        seen,
        "the thread's alternate signal stack was "
            + (seen.found() == 0 ? "turned off" : "replaced")
            + when(run, seen));
  }

  private static Finding waitingErrno(Run run, Compared seen) {
    return Finding.of(
        seen,
        "errno of a waiting thread was written by another thread",
        "seen" + when(run, seen),
        "a compiler keeps the address of errno across a switch; reach it through a function that is not inlined");
  }

  private static Finding lazySave(Run run, Compared seen) {
    return Finding.mismatch(
            run,
            seen,
            "SME's ZA changed " + RegisterRules.across(run, seen),
            seen.expected(),
            seen.found())
        .withDetail(
            "only code that uses SME is harmed; __arm_za_disable before the switch commits the save");
  }

  /** Says so if this CPU has no SME. */
  public static Optional<String> noLazySave(Run run) {
    return run.all(Compared.class).anyMatch(seen -> seen.state() == Aspect.LAZY_SAVE)
        ? Optional.empty()
        : Optional.of("this CPU or emulator has no SME");
  }

  private static Finding sanitizerStack(Run run, Compared seen) {
    return Finding.of(
        seen,
        "AddressSanitizer has another stack's bounds for " + Actors.title(run.move(seen).next()),
        "seen" + when(run, seen),
        "announce each switch with __sanitizer_start_switch_fiber and __sanitizer_finish_switch_fiber");
  }

  private static Finding forkedChild(Run run, Compared seen) {
    return Finding.of(
        seen,
        "a child process cannot go on with the coroutines that it inherited",
        "it was forked after " + run.plan().describe(seen.step()),
        "are the stacks mapped with MADV_DONTFORK or MADV_WIPEONFORK?");
  }

  private static Optional<Finding> parent(Run run, Optional<Finding> divergence) {
    return divergence.flatMap(
        found ->
            run.all(Compared.class)
                .filter(seen -> seen.state() == Aspect.FORKED_CHILD)
                .findFirst()
                .map(
                    fork ->
                        new Finding(
                            found.step(),
                            Finding.Cause.RULE,
                            "a child process that ran the coroutines harmed them in its parent",
                            List.of(
                                "it was forked after " + run.plan().describe(fork.step()),
                                "and then: " + found.headline(),
                                "are the stacks mapped with MAP_SHARED?"),
                            List.of())));
  }
}
