package dev.switchcheck.agent;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Stack;
import dev.switchcheck.schedule.Step;
import java.nio.LongBuffer;
import java.util.Set;

/** Encodes a plan as struct sca_program in program.h. */
public final class Program {
  private static final int HEADER_WORDS = 7;
  private static final int STEP_WORDS = 10;

  private Program() {}

  @SuppressWarnings("EnumOrdinal") // The orders are the protocol.
  public static long[] encode(Plan plan, Set<Watch> watched, Architecture arch) {
    Conditions conditions = plan.schedule().conditions();
    LongBuffer words = LongBuffer.allocate(HEADER_WORDS + STEP_WORDS * plan.moves().size());
    words.put(Values.SALT).put(watched.stream().mapToLong(Watch::bit).sum());
    words.put(conditions.lanes()).put(conditions.pageSize()).put(conditions.failingCall());
    words.put(conditions.signals()).put(plan.moves().size());
    for (Move move : plan.moves()) {
      Step step = move.step();
      Stack stack = move.stack();
      words.put(step.operation().ordinal()).put(move.actor()).put(step.target()).put(move.next());
      if (step.operation().switches()) {
        words.put(step.frame()).put(step.depth());
      } else {
        words
            .put(stack.size() - (step.operation() == Operation.FILL ? Stack.ALLOWANCE : 0))
            .put(stack.offset());
      }
      words.put(stack.shared()).put(move.evicted());
      words.put(arch.fpControl().flipped(step.fp())).put(step.site().ordinal());
    }
    return words.array();
  }
}
