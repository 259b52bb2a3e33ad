package dev.switchcheck.reproduce;

import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Symptom;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Step;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a program does around its switches, so that the fault can show.
 *
 * @param frames whether each switch has a frame of live bytes above it
 * @param ownHeap whether malloc and mmap are replaced
 * @param wrapper the helper through which each switch is made; empty for none
 */
record Surroundings(boolean frames, boolean ownHeap, String wrapper) {
  static final String HOLDING = "holding";
  static final String JUNK = "with_junk";
  static final String LOCALS = "amid_locals";
  static final String EXCEPTIONS = "amid_exception";

  /** The least first. Some faults show only with deep frames, or with junk in the registers. */
  static List<Surroundings> toTry(Reproduction reproduction, Symptom.Effect symptom) {
    RunConditions conditions = reproduction.conditions();
    boolean frames =
        symptom == Symptom.Effect.FRAMES
            || reproduction.plan().schedule().steps().stream()
                .anyMatch(step -> step.depth() > 1 || step.frame() > Step.SMALLEST_FRAME);
    boolean ownHeap =
        conditions.pageSize() != 0
            || conditions.failingCall() != 0
            || reproduction.uses(Operation.FILL)
            || reproduction.uses(Operation.OVERFLOW)
            || EnumSet.of(
                    Symptom.Effect.FENCE_ABOVE,
                    Symptom.Effect.FENCE_BELOW,
                    Symptom.Effect.BAD_FREE,
                    Symptom.Effect.LEAK)
                .contains(symptom);
    // These replace or search the C library's heap themselves.
    boolean needsPlainHeap =
        EnumSet.of(
                Symptom.Effect.OVERRUN,
                Symptom.Effect.AFTER_FREE,
                Symptom.Effect.MARKER_SAVED,
                Symptom.Effect.DEAD_BYTES_SAVED)
            .contains(symptom);
    String wrapper =
        symptom == Symptom.Effect.REGISTER
            ? HOLDING
            : reproduction.watches(Watch.WORKLOAD)
                ? LOCALS
                : reproduction.watches(Watch.EXCEPTIONS) ? EXCEPTIONS : "";
    String fuller = wrapper.isEmpty() ? JUNK : wrapper;
    return Stream.of(
            new Surroundings(frames, ownHeap && !needsPlainHeap, wrapper),
            new Surroundings(true, ownHeap && !needsPlainHeap, wrapper),
            new Surroundings(frames, ownHeap && !needsPlainHeap, fuller),
            new Surroundings(true, !needsPlainHeap, fuller))
        .distinct()
        .toList();
  }
}
