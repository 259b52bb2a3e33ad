package dev.switchcheck.check;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Watch;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Schedule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A check that runs fixed schedules, each in a fresh process, and then random ones.
 *
 * @param cases a case is left out if the subject cannot take all of its steps
 * @param mix absent if the cases are all
 * @param suspect whether a crash here most likely means that this check's rule is broken
 * @param note something worth saying of a case that held
 */
public record Trials(
    Judge judge,
    Variant variant,
    Set<Watch> watched,
    List<Need> needs,
    Function<Abilities, List<Schedule>> cases,
    Optional<Set<Ingredient>> mix,
    Predicate<Schedule> suspect,
    Function<Run, Optional<String>> note)
    implements Procedure {
  /** A library that is known to corrupt shared stacks is not judged on them by other families. */
  public static final String SHARED_STACK_CONTENTS = "shared-stack.contents";

  public static Trials of(Judge judge) {
    return new Trials(
        judge,
        Variant.PLAIN,
        Set.of(),
        List.of(),
        abilities -> List.of(),
        Optional.empty(),
        schedule -> false,
        run -> Optional.empty());
  }

  public Trials built(Variant other) {
    return new Trials(judge, other, watched, needs, cases, mix, suspect, note);
  }

  public Trials watching(Watch... watches) {
    return new Trials(judge, variant, Set.of(watches), needs, cases, mix, suspect, note);
  }

  public Trials needing(Need... all) {
    return new Trials(judge, variant, watched, List.of(all), cases, mix, suspect, note);
  }

  public Trials pinned(List<Schedule> schedules) {
    return pinned(abilities -> schedules);
  }

  public Trials pinned(Function<Abilities, List<Schedule>> more) {
    Function<Abilities, List<Schedule>> both =
        abilities ->
            Stream.concat(cases.apply(abilities).stream(), more.apply(abilities).stream()).toList();
    return new Trials(judge, variant, watched, needs, both, mix, suspect, note);
  }

  public Trials random(Ingredient... ingredients) {
    return new Trials(
        judge, variant, watched, needs, cases, Optional.of(Set.of(ingredients)), suspect, note);
  }

  public Trials suspectedWhen(Predicate<Schedule> condition) {
    return new Trials(judge, variant, watched, needs, cases, mix, condition, note);
  }

  public Trials noting(Function<Run, Optional<String>> remark) {
    return new Trials(judge, variant, watched, needs, cases, mix, suspect, remark);
  }

  @Override
  public Outcome run(Testbed testbed) {
    Cell cell = testbed.cell();
    try (Agent agent = new Agent(testbed.build(variant), watched)) {
      Abilities offered = agent.adapter().abilities(cell.subject());
      Optional<Need> unmet = unmetNeed(cell, agent);
      if (unmet.isPresent()) {
        return new Outcome.Unsupported(unmet.get().absence());
      }
      return new Search(new Bench(this, agent, offered), testbed).run();
    }
  }

  @Override
  public Optional<Trials> trialsOn(Architecture arch) {
    return Optional.of(this);
  }

  private Optional<Need> unmetNeed(Cell cell, Agent agent) {
    Abilities offered = agent.adapter().abilities(cell.subject());
    return Stream.concat(Stream.of(Need.SWITCHES), needs.stream())
        .filter(need -> !need.isMet(cell.arch(), agent.adapter(), offered))
        .findFirst();
  }

  @Override
  public Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    try (Agent agent = new Agent(testbed.build(variant), watched)) {
      Optional<Need> unmet = unmetNeed(testbed.cell(), agent);
      if (unmet.isPresent()) {
        return new Outcome.Unsupported(unmet.get().absence());
      }
      Bench bench = new Bench(this, agent, agent.adapter().abilities(testbed.cell().subject()));
      Schedule schedule = file.schedule(bench.abilities());
      Attempt attempt = bench.afresh(schedule);
      Narration.tell(attempt, trace);
      return attempt.failed()
          ? bench.explain(attempt, 1, schedule.steps().size())
          : new Outcome.Held(1, "");
    }
  }
}
