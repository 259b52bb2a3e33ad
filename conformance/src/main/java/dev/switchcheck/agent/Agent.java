package dev.switchcheck.agent;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.build.Executable;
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
import java.util.stream.IntStream;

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
    List<Observation.Ended> rounds = new ArrayList<>();
    for (int round = 1; ; round++) {
      Reply reply = supervisor.exchange(program, fresh && round == 1, patience);
      List<Run> lanes = lanes(plan, reply, rounds);
      if (round == plan.schedule().conditions().rounds() || !goOn.test(lanes)) {
        return lanes;
      }
    }
  }

  /** Runs one round of the first few plans, one at least. Gives the lanes of each. */
  public List<List<Run>> runSome(List<Plan> plans, boolean fresh) {
    List<long[]> programs =
        plans.stream().map(plan -> Program.encode(plan, watched, arch)).toList();
    List<Reply> replies = supervisor.exchangeSome(programs, fresh, Supervisor.PATIENCE);
    return IntStream.range(0, replies.size())
        .mapToObj(i -> lanes(plans.get(i), replies.get(i), new ArrayList<>()))
        .toList();
  }

  /** Adds this round's end to {@code rounds}. */
  private List<Run> lanes(Plan plan, Reply reply, List<Observation.Ended> rounds) {
    List<Run> lanes = new ArrayList<>();
    for (int lane = 0; lane < plan.schedule().conditions().lanes(); lane++) {
      lanes.add(new Run(arch, plan, lane, observations(reply, lane, plan), reply.ending(), rounds));
    }
    lanes.get(0).all(Observation.Ended.class).forEach(rounds::add);
    return lanes;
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
