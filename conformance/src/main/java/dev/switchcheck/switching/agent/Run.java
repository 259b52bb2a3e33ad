package dev.switchcheck.switching.agent;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Reply;
import dev.switchcheck.protocol.TraceRecord;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.target.Architecture;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One lane's run of a plan: what should have happened, and what was seen.
 *
 * @param rounds the end of each round that was completed, this one included
 */
public record Run(
    Architecture arch,
    Plan plan,
    int lane,
    List<Observation> observations,
    Ending ending,
    List<Observation.Ended> rounds) {

  /** Each lane of a reply. Adds the end of this round to {@code rounds}. */
  public static List<Run> lanes(
      Architecture arch, Plan plan, Reply reply, List<Observation.Ended> rounds) {
    List<Run> lanes = new ArrayList<>();
    for (int lane = 0; lane < plan.schedule().conditions().lanes(); lane++) {
      lanes.add(new Run(arch, plan, lane, observations(reply, lane, plan), reply.ending(), rounds));
    }
    lanes.get(0).all(Observation.Ended.class).forEach(rounds::add);
    return lanes;
  }

  private static List<Observation> observations(Reply reply, int lane, Plan plan) {
    List<Observation> observations = new ArrayList<>(reply.trace().size());
    for (TraceRecord record : reply.trace()) {
      try {
        if (record.lane() == lane) {
          Objects.checkIndex(record.step(), plan.moves().size());
          observations.add(Observation.of(record));
        }
      } catch (IndexOutOfBoundsException overwritten) {
        break; // The subject wrote over the trace. Without its end record, the run cannot pass.
      }
    }
    return observations;
  }

  public <T extends Observation> Stream<T> all(Class<T> kind) {
    return observations.stream().filter(kind::isInstance).map(kind::cast);
  }

  public <T extends Observation> Optional<T> at(int step, Class<T> kind) {
    return all(kind).filter(seen -> seen.step() == step).findFirst();
  }

  public Move move(Observation seen) {
    return plan.move(seen.step());
  }

  /** The value that the actor who arrives at this move put in a slot when it left. */
  public long leftIn(Move move, int slot) {
    return Values.of(lane, move.next(), move.departure(), slot);
  }

  public Run with(List<Observation> others) {
    return new Run(arch, plan, lane, others, ending, rounds);
  }
}
