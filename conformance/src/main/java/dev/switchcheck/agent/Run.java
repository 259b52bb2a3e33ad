package dev.switchcheck.agent;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.supervisor.Ending;
import java.util.List;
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
