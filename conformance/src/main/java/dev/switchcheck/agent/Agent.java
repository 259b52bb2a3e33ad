package dev.switchcheck.agent;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.build.Executable;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.supervisor.Entry;
import dev.switchcheck.supervisor.Reply;
import dev.switchcheck.supervisor.Supervisor;
import dev.switchcheck.supervisor.Symbols;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Runs plans in one built program, watching the same things in each. */
public final class Agent implements AutoCloseable {
  private final Supervisor supervisor;
  private final Architecture arch;
  private final Set<Watch> watched;

  public Agent(Executable executable, Set<Watch> watched) {
    this.supervisor = new Supervisor(executable);
    this.arch = executable.toolchain().cell().arch();
    this.watched = watched;
  }

  public Adapter adapter() {
    return Adapter.of(supervisor.features());
  }

  public Symbols symbols() {
    return supervisor.symbols();
  }

  /** Runs the plan's rounds until {@code goOn} refuses one. Gives each lane of the last. */
  public List<Run> run(Plan plan, boolean fresh, Duration patience, Predicate<List<Run>> goOn) {
    long[] program = Program.encode(plan, watched, arch);
    Conditions conditions = plan.schedule().conditions();
    List<Observation.Ended> rounds = new ArrayList<>();
    for (int round = 1; ; round++) {
      Reply reply = supervisor.exchange(program, fresh && round == 1, patience);
      List<Run> lanes = new ArrayList<>();
      for (int lane = 0; lane < conditions.lanes(); lane++) {
        lanes.add(
            new Run(arch, plan, lane, observations(reply, lane, plan), reply.ending(), rounds));
      }
      lanes.get(0).all(Observation.Ended.class).forEach(rounds::add);
      if (round == conditions.rounds() || !goOn.test(lanes)) {
        return lanes;
      }
    }
  }

  private static List<Observation> observations(Reply reply, int lane, Plan plan) {
    List<Observation> observations = new ArrayList<>(reply.trace().size());
    for (Entry entry : reply.trace()) {
      try {
        if (entry.lane() == lane) {
          Objects.checkIndex(entry.step(), plan.moves().size());
          observations.add(Observation.of(entry));
        }
      } catch (IndexOutOfBoundsException scribbledOver) {
        break; // Without its end record, the run cannot pass.
      }
    }
    return observations;
  }

  @Override
  public void close() {
    supervisor.close();
  }
}
