package dev.switchcheck.switching;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Search;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import dev.switchcheck.switching.schedule.ScheduleParser;
import dev.switchcheck.target.Optimisation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A check that runs schedules of switches.
 *
 * @param cases the fixed cases; one is left out if the subject cannot take all of its steps
 * @param mix the features of its random cases; absent if it has none
 * @param suspect whether a crash in this schedule most likely means that this check's rule is
 *     broken
 * @param note something worth saying about a fixed case that held
 */
public record ScheduleCheck(
    Judge judge,
    Variant variant,
    Set<Watch> watched,
    List<Prerequisite> needs,
    Function<Abilities, List<Schedule>> cases,
    Optional<Set<ScheduleFeature>> mix,
    Predicate<Schedule> suspect,
    Function<Run, Optional<String>> note)
    implements CaseCheck<Schedule> {

  public static ScheduleCheck of(Judge judge) {
    return new ScheduleCheck(
        judge,
        Variant.PLAIN,
        Set.of(),
        List.of(),
        abilities -> List.of(),
        Optional.empty(),
        schedule -> false,
        run -> Optional.empty());
  }

  public ScheduleCheck built(Variant other) {
    return new ScheduleCheck(judge, other, watched, needs, cases, mix, suspect, note);
  }

  public ScheduleCheck watching(Watch... watches) {
    return new ScheduleCheck(judge, variant, Set.of(watches), needs, cases, mix, suspect, note);
  }

  public ScheduleCheck needing(Prerequisite... all) {
    return new ScheduleCheck(judge, variant, watched, List.of(all), cases, mix, suspect, note);
  }

  public ScheduleCheck fixed(String... schedules) {
    return fixed(Stream.of(schedules).map(ScheduleParser::parse).toList());
  }

  public ScheduleCheck fixed(List<Schedule> schedules) {
    return fixed(abilities -> schedules);
  }

  public ScheduleCheck fixed(Function<Abilities, List<Schedule>> more) {
    Function<Abilities, List<Schedule>> both =
        abilities ->
            Stream.concat(cases.apply(abilities).stream(), more.apply(abilities).stream()).toList();
    return new ScheduleCheck(judge, variant, watched, needs, both, mix, suspect, note);
  }

  public ScheduleCheck random(ScheduleFeature... features) {
    Optional<Set<ScheduleFeature>> all = Optional.of(Set.of(features));
    return new ScheduleCheck(judge, variant, watched, needs, cases, all, suspect, note);
  }

  public ScheduleCheck suspectedWhen(Predicate<Schedule> condition) {
    return new ScheduleCheck(judge, variant, watched, needs, cases, mix, condition, note);
  }

  public ScheduleCheck noting(Function<Run, Optional<String>> remark) {
    return new ScheduleCheck(judge, variant, watched, needs, cases, mix, suspect, remark);
  }

  @Override
  public ScheduleDriver open(CheckContext context) {
    Cell cell = context.cell();
    Executable executable = context.build(variant);
    Supervisor supervisor = new Supervisor(executable);
    try {
      Adapter adapter = Adapter.of(supervisor.features());
      Abilities abilities = Abilities.of(adapter, cell.subject());
      Prerequisite.SWITCHES.require(cell, adapter);
      needs.forEach(each -> each.require(cell, adapter));
      ScheduleDriver driver = new ScheduleDriver(this, executable, supervisor, abilities);
      return driver.canAvoidSharedStacks()
              && (cell.isKnownToFail(SharedStackCases.CHECK)
                  || context.hangs().containsValue(SharedStackCases.CHECK))
          ? driver.onPrivateStacks()
          : driver;
    } catch (RuntimeException e) {
      supervisor.close();
      throw e;
    }
  }

  /** A check with a program of its own would need each of the builds for itself. */
  @Override
  public List<Optimisation> otherBuilds() {
    return variant.equals(Variant.PLAIN) ? Optimisation.FURTHER_BUILDS : List.of();
  }

  @Override
  public boolean needsCxx() {
    return variant.needsCxx();
  }

  @Override
  public boolean runsSanitized() {
    return true;
  }

  @Override
  public boolean isIntermittent() {
    return mix.filter(features -> features.contains(ScheduleFeature.LANES)).isPresent();
  }

  @Override
  public Schedule parse(ReplayFile file) {
    return ScheduleDriver.parse(file, Abilities.ALL);
  }

  /** A subject whose shared stacks are broken is judged on private ones, if the check allows it. */
  @Override
  public Outcome run(CheckContext context) {
    try (ScheduleDriver driver = open(context)) {
      Search<Schedule> search = new Search<>(driver, context);
      Optional<Attempt<Schedule>> failure =
          search.findFailure().map(found -> withoutNeedlessThreads(driver, found));
      if (failure.filter(found -> !found.isExact() && found.input().sharesStacks()).isPresent()
          && driver.canAvoidSharedStacks()
          && SharedStackCases.areBroken(context)) {
        return new Search<>(driver.onPrivateStacks(), context).run();
      }
      return search.conclude(failure);
    }
  }

  private static Attempt<Schedule> withoutNeedlessThreads(
      ScheduleDriver driver, Attempt<Schedule> failure) {
    Optional<ScheduleAttempt> alone = driver.onOneThread(failure.input());
    return alone.isPresent() ? alone.get() : failure;
  }
}
