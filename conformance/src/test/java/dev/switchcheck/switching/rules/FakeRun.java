package dev.switchcheck.switching.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Endings;
import dev.switchcheck.protocol.TraceRecords;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Arrived;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.ScheduleParser;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** What the agent would observe of a correct library, for a test to damage. */
final class FakeRun {
  // Places in the record of an arrival.
  static final int ENTRY = 0;
  static final int CONTROL = 1;
  static final int SP = 2;
  static final int ARGUMENT = 3;
  static final int ENTRY_OFFSET = 4;
  static final int FIXED = 5;
  static final int REGISTERS = 11;

  private final Architecture arch;
  private final Plan plan;
  private final List<Observation> seen = new ArrayList<>();
  private final Map<Integer, long[]> arrivals = new HashMap<>();
  private Ending ending = Endings.of(Ending.Reason.COMPLETED);
  private List<Observation.Ended> rounds = List.of();

  FakeRun(String arch, String schedule) {
    this.arch = Architectures.named(arch);
    plan = Plan.of(ScheduleParser.parse(schedule), Abilities.ALL);
    for (int i = 0; i < plan.moves().size(); i++) {
      Move move = plan.move(i);
      if (move.operation().switches()) {
        seen.add(new Observation.Departed(i, spOf(move.actor()), spOf(move.actor()) + 256));
        arrivals.put(i, arrival(move));
        seen.add(new Arrived(i, TraceRecords.of(arrivals.get(i))));
      }
    }
    seen.add(new Observation.Ended(plan.moves().size() - 1, 0, 0, 0));
  }

  long spOf(int actor) {
    return 0x10_0000L * (actor + 1) + arch.stack().entryRemainder();
  }

  private long[] arrival(Move move) {
    long[] words = new long[REGISTERS + arch.calleeSaved().size()];
    words[ENTRY] = move.enters() ? 1 : 0;
    words[CONTROL] =
        arch.fpControl().flipped(move.enters() ? 0 : plan.move(move.departure()).step().fp());
    words[SP] = spOf(move.next());
    words[ARGUMENT] = Values.of(0, move.next(), 0, Values.ARGUMENT) & arch.wordMask();
    for (int i = 0; !move.enters() && i < arch.calleeSaved().size(); i++) {
      words[REGISTERS + i] =
          Values.of(0, move.next(), move.departure(), Values.REGISTER + i)
              & arch.calleeSaved().get(i).mask();
    }
    return words;
  }

  /** The index of the move for a written step, counted from 1. */
  int moveOf(int step) {
    return IntStream.range(0, plan.moves().size())
        .filter(i -> plan.move(i).number() == step && !plan.move(i).implied())
        .findFirst()
        .orElseThrow();
  }

  FakeRun changing(int step, int place, LongUnaryOperator change) {
    int move = moveOf(step);
    long[] words = arrivals.get(move);
    words[place] = change.applyAsLong(words[place]);
    seen.replaceAll(
        each ->
            each instanceof Arrived && each.step() == move
                ? new Arrived(move, TraceRecords.of(words))
                : each);
    return this;
  }

  /** Adds an observation after the others of its step. */
  FakeRun seeing(int step, IntFunction<Observation> atMove) {
    int move = moveOf(step);
    seen.add(
        (int)
            seen.stream()
                .filter(each -> each.step() <= move && !(each instanceof Observation.Ended))
                .count(),
        atMove.apply(move));
    return this;
  }

  FakeRun dying(int step, Ending.Reason reason, int code, long address) {
    int move = moveOf(step);
    seen.removeIf(each -> each.step() >= move);
    ending = Endings.of(reason, code, move, address);
    return this;
  }

  FakeRun withHeapAfterEachRound(IntToLongFunction bytes) {
    rounds =
        IntStream.range(0, plan.schedule().conditions().rounds())
            .mapToObj(round -> new Observation.Ended(0, bytes.applyAsLong(round), 0, 0))
            .toList();
    return this;
  }

  /** The cause, the headline and the details, or "holds". */
  String verdict(Judge judge) {
    return judge
        .verdict(List.of(new Run(arch, plan, 0, seen, ending, rounds)))
        .map(
            found ->
                found.cause() + ": " + found.headline() + "\n" + String.join("\n", found.details()))
        .orElse("holds");
  }
}
