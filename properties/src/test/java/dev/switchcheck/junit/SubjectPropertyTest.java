package dev.switchcheck.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.agent.Run;
import dev.switchcheck.build.Cell;
import dev.switchcheck.check.Effort;
import dev.switchcheck.check.Level;
import dev.switchcheck.check.Trials;
import dev.switchcheck.generator.Schedules;
import dev.switchcheck.run.Job;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.supervisor.Supervisor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Assumptions;

/** The random checks under jqwik's own engine, with its shrinking and its statistics. */
class SubjectPropertyTest {
  private static final Map<Job, Agent> AGENTS = new LinkedHashMap<>();
  private static final Set<String> FAMILIES =
      Set.of("schedule", "registers", "alignment", "stack", "fp", "guard", "shared-stack");
  private static Runners runners;

  record Trial(Job job, Schedule schedule) {
    @Override
    public String toString() {
      return job.check().id() + " on " + job.cell() + ": " + schedule;
    }
  }

  /** Starts an agent for each random check that the subject offers and promises. */
  @BeforeContainer
  static void startAgents() {
    Settings settings = new Settings(System.getProperties());
    Workshop workshop = Workshop.open();
    runners = settings.runners(workshop);
    for (Job job :
        settings.matrix(workshop.subjects().find(SubjectTest.subject())).jobs(settings.checks())) {
      Cell cell = job.cell();
      String id = job.check().id();
      boolean ported =
          cell.subject().archs().isEmpty() || cell.subject().archs().contains(cell.arch());
      boolean promised =
          job.check().level().apply(cell.arch()) == Level.REQUIRED
              || cell.port().required().stream().anyMatch(glob -> glob.matches(id));
      if (ported
          && promised
          && FAMILIES.contains(job.check().family())
          && !cell.port().isKnownToFail(id)
          && trials(job).mix().isPresent()) {
        AGENTS.put(
            job,
            new Agent(
                runners.builderFor(cell).build(cell, trials(job).variant()),
                trials(job).watched()));
      }
    }
  }

  @AfterContainer
  static void stopAgents() {
    AGENTS.values().forEach(Agent::close);
    if (runners != null) {
      runners.close();
    }
  }

  @Provide
  Arbitrary<Trial> trials() {
    Assumptions.assumeFalse(AGENTS.isEmpty(), "no random check was chosen");
    return Arbitraries.of(AGENTS.keySet())
        .flatMap(
            job ->
                Schedules.of(trials(job).mix().orElseThrow(), abilities(job), Effort.USUAL_LENGTH)
                    .map(schedule -> new Trial(job, schedule)));
  }

  @Property(tries = 2000, seed = "1")
  void everyScheduleKeepsItsRule(@ForAll("trials") Trial trial) {
    Job job = trial.job();
    Plan plan = Plan.of(trial.schedule(), abilities(job));
    Assume.that(!plan.moves().isEmpty());
    Statistics.collect(job.cell().arch(), job.check().family());

    List<Run> lanes = AGENTS.get(job).run(plan, false, Supervisor.PATIENCE, round -> true);

    assertThat(trials(job).judge().verdict(lanes)).isEmpty();
  }

  private static Trials trials(Job job) {
    return (Trials) job.check().procedure();
  }

  private static Abilities abilities(Job job) {
    Abilities offered = AGENTS.get(job).adapter().abilities(job.cell().subject());
    return job.cell().port().isKnownToFail(Trials.SHARED_STACK_CONTENTS)
        ? offered.withoutSharedStacks()
        : offered;
  }
}
