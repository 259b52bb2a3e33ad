package dev.switchcheck.check;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Run;
import dev.switchcheck.report.Moment;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.ScheduleWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Tells a run step by step, for reports and for {@code replay --trace}. */
final class Narration {
  private Narration() {}

  static List<Moment> moments(Plan plan, int failingMove) {
    Map<String, String> occupants = new TreeMap<>();
    List<Moment> moments = new ArrayList<>();
    for (Move move : plan.writtenThrough(failingMove)) {
      if (move.operation() == Operation.FINISH || move.operation() == Operation.DESTROY) {
        int ended = move.operation() == Operation.FINISH ? move.actor() : move.step().target();
        occupants.values().remove(Actors.name(ended));
      }
      if (move.operation().switches() && move.stack().isShared()) {
        occupants.put(Actors.stackName(move.stack().shared()), Actors.name(move.next()));
      }
      moments.add(
          new Moment(
              ScheduleWriter.line(move),
              Actors.name(move.actor()),
              Actors.name(move.next()),
              new TreeMap<>(occupants)));
    }
    return moments;
  }

  static void tell(Attempt attempt, Consumer<String> trace) {
    Run run = attempt.run();
    int last = attempt.failed() ? attempt.fault().step() : run.plan().moves().size() - 1;
    for (int i = 0; i <= last; i++) {
      Move move = run.plan().move(i);
      StringBuilder line =
          new StringBuilder(
              "%4s  %-32s"
                  .formatted(move.implied() ? "" : move.number(), ScheduleWriter.line(move)));
      run.at(i, Observation.Arrived.class)
          .ifPresent(
              arrival ->
                  line.append(
                      " %s with sp = 0x%x"
                          .formatted(arrival.isEntry() ? "entry" : "return", arrival.sp())));
      if (move.evicted() != Actors.NONE) {
        line.append(", evicting ").append(Actors.name(move.evicted()));
      }
      trace.accept(
          line.toString().stripTrailing() + (attempt.failed() && i == last ? "  <- fails" : ""));
    }
  }
}
