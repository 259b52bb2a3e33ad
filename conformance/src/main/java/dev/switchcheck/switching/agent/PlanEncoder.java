package dev.switchcheck.switching.agent;

import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import dev.switchcheck.target.Architecture;
import java.nio.LongBuffer;
import java.util.Set;

/** Encodes a plan as struct sca_plan in plan.h. */
public final class PlanEncoder {
  private static final int HEADER_WORDS = 12;
  private static final int STEP_WORDS = 10;

  private PlanEncoder() {}

  @SuppressWarnings("EnumOrdinal") // An ordinal is the value on the wire.
  public static long[] encode(Plan plan, Set<Watch> watched, Architecture arch) {
    RunConditions conditions = plan.schedule().conditions();
    LongBuffer words = LongBuffer.allocate(HEADER_WORDS + STEP_WORDS * plan.moves().size());
    words
        .put(arch.calleeSaved().size())
        .put(arch.registers().slotOf(arch.framePointer()))
        .put(arch.registers().places());
    words
        .put(arch.stack().redZone())
        .put(arch.stack().callerArea())
        .put(arch.stack().signalFrame());
    words.put(watched.stream().mapToLong(Watch::bit).sum());
    words.put(conditions.lanes()).put(conditions.pageSize()).put(conditions.failingCall());
    words.put(conditions.signals()).put(plan.moves().size());
    for (Move move : plan.moves()) {
      Step step = move.step();
      StackSpec stack = move.stack();
      words.put(step.operation().ordinal()).put(move.actor()).put(step.target()).put(move.next());
      if (step.operation().switches()) {
        words.put(step.frame()).put(step.depth());
      } else {
        words
            .put(stack.size() - (step.operation() == Operation.FILL ? StackSpec.ALLOWANCE : 0))
            .put(stack.offset());
      }
      words.put(stack.shared()).put(move.evicted());
      words.put(arch.fpControl().flipped(step.fp())).put(step.site().ordinal());
    }
    return words.array();
  }
}
