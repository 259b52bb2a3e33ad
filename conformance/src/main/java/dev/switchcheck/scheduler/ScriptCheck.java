package dev.switchcheck.scheduler;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Search;
import dev.switchcheck.target.Optimisation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A check that runs scripts on a scheduler, and holds each to the whole model.
 *
 * @param cases the fixed cases, as steps with a slash between them; one is left out if the subject
 *     lacks a feature for it
 * @param hooks the libc functions that it is about, of which the subject must replace some
 */
public record ScriptCheck(
    SchedulerFeature prerequisite, Theme theme, List<String> cases, List<String> hooks)
    implements CaseCheck<Script> {
  private static final int SHORT_SCRIPT_MS = 2000;
  private static final int SLOWING = 50;

  /** Each takes real time, so a library that needs pauses gets only a few random cases. */
  private static final int PAUSED_TRIES = 10;

  private static final List<String> TIMED_CALLS = List.of("select", "nanosleep");

  public static ScriptCheck of(SchedulerFeature prerequisite, Theme theme, String... cases) {
    return new ScriptCheck(prerequisite, theme, List.of(cases), List.of());
  }

  public static ScriptCheck onConnect(String steps) {
    return new ScriptCheck(
        SchedulerFeature.HOOKS, Theme.CONNECT, List.of(steps), List.of("connect"));
  }

  public static ScriptCheck onTimedCalls(String... cases) {
    return new ScriptCheck(SchedulerFeature.HOOKS, Theme.TIMED_CALLS, List.of(cases), TIMED_CALLS);
  }

  public static ScriptCheck onOtherHooks() {
    List<String> calls =
        SchedulerAgent.LIBC_CALLS.stream().filter(call -> !TIMED_CALLS.contains(call)).toList();
    return new ScriptCheck(SchedulerFeature.HOOKS, Theme.HOOKS, List.of(), calls);
  }

  @Override
  public Outcome run(CheckContext whole) {
    CheckContext context = withTries(whole, theme.randomScripts(whole.budget().tries()));
    try (ScriptDriver driver = open(context)) {
      Search<Script> search = new Search<>(driver, context);
      Optional<Attempt<Script>> failure = search.findFailure();
      if (failure.isEmpty() || !needsPauses(driver, failure.get())) {
        return search.conclude(failure);
      }
      int tries = Math.min(context.budget().tries(), PAUSED_TRIES);
      String remark =
          tries < context.budget().tries()
              ? "left out all but %d random programs: %s".formatted(tries, CachedClock.HABIT)
              : "run with real pauses: " + CachedClock.HABIT;
      Outcome outcome =
          new Search<>(driver.paused(failure.get().input(), remark), withTries(context, tries))
              .run();
      if (outcome instanceof Outcome.Broken) {
        new CachedClock(driver.agent()).requirePauseIsEnough();
      }
      return outcome;
    }
  }

  private static CheckContext withTries(CheckContext context, int tries) {
    SearchBudget budget = context.budget();
    return new CheckContext(
        context.cell(),
        context.builder(),
        context.generator(),
        new SearchBudget(budget.seed(), tries, budget.length()),
        context.hangs());
  }

  @Override
  public Outcome replay(CheckContext context, ReplayFile file, Consumer<String> trace) {
    try (ScriptDriver driver = open(context)) {
      Script saved = driver.parse(file);
      Attempt<Script> attempt = driver.runAlone(saved);
      if (attempt.failed() && needsPauses(driver, attempt)) {
        new CachedClock(driver.agent()).requirePauseIsEnough();
        attempt = driver.paused(saved, CachedClock.HABIT).runAlone(saved);
      }
      attempt.timeline().forEach(trace);
      return attempt.failed() ? attempt.explain(1, driver.steps(saved)) : new Outcome.Held(1, "");
    }
  }

  /** A library that has just hung is not waited for twice more. */
  private static boolean needsPauses(ScriptDriver driver, Attempt<Script> failure) {
    return new CachedClock(driver.agent())
        .isPresent(failure.hung() ? Supervisor.SHORT_TIME_LIMIT : Supervisor.TIME_LIMIT);
  }

  /**
   * Runs a replay file's script in a fresh process. In real time a millisecond is lost in the
   * noise, so a short script is run with longer times too.
   */
  public List<ScriptAttempt> runForRealTime(ReplayFile file, CheckContext context) {
    try (ScriptDriver driver = open(context)) {
      Script script = driver.parse(file);
      boolean isShort = script.span().toMillis() < SHORT_SCRIPT_MS && script.rounds() == 1;
      return (isShort ? Stream.of(script, script.slowed(SLOWING)) : Stream.of(script))
          .distinct()
          .map(each -> driver.runAlone(each, driver.pace(), Supervisor.TIME_LIMIT).told())
          .toList();
    }
  }

  @Override
  public ScriptDriver open(CheckContext context) {
    Cell cell = context.cell();
    if (cell.port().runtimeSources().isEmpty() && !definesRuntime(context)) {
      throw NotRun.unsupported(SchedulerFeature.TASKS.absence());
    }

    SchedulerAgent agent = new SchedulerAgent(new Supervisor(context.build(Variant.RUNTIME)));
    try {
      if (!agent.features().contains(prerequisite)) {
        throw NotRun.unsupported(prerequisite.absence());
      }
      SchedulerAgent.Findings found = agent.probe(context.timeLimit());
      List<String> unhooked =
          hooks.stream().filter(name -> !found.hooked().contains(name)).toList();
      if (!hooks.isEmpty() && unhooked.equals(hooks)) {
        throw NotRun.unsupported("the library does not replace libc's " + String.join(", ", hooks));
      }
      Set<SchedulerFeature> features = agent.features();
      long limit = found.descriptorLimit();
      List<Script> all = cases.stream().map(Script::parse).toList();
      List<Script> possible = all.stream().filter(script -> script.needsOnly(features)).toList();
      List<Script> fixed =
          possible.stream().filter(script -> script.descriptorsNeeded() <= limit).toList();
      if (fixed.isEmpty() && !possible.isEmpty()) {
        throw NotRun.skipped("the limit on descriptors is only " + limit);
      }
      List<String> remarks = new ArrayList<>(omissions(all, features));
      if (fixed.size() < possible.size()) {
        remarks.add(
            "left out the programs that need more than %d descriptors, the limit here"
                .formatted(limit));
      }
      if (!unhooked.isEmpty()) {
        remarks.add("not hooked: " + String.join(", ", unhooked));
      }
      return new ScriptDriver(
          agent,
          fixed,
          theme.hasRandomScripts() ? Optional.of(new ScriptMix(theme, features)) : Optional.empty(),
          remarks,
          theme,
          limit,
          Pace.USUAL,
          new AtomicLong());
    } catch (RuntimeException e) {
      agent.supervisor().close();
      throw e;
    }
  }

  private List<String> omissions(List<Script> scripts, Set<SchedulerFeature> features) {
    Stream<SchedulerFeature> used =
        scripts.stream()
            .flatMap(script -> script.steps().stream())
            .map(step -> step.verb().feature());
    return Stream.concat(used, theme.optionalFeatures().stream())
        .filter(feature -> !features.contains(feature))
        .distinct()
        .sorted()
        .map(SchedulerFeature::omission)
        .toList();
  }

  /** Asks the program that the other families use, which spares most subjects a second build. */
  private static boolean definesRuntime(CheckContext context) {
    try (Supervisor supervisor = new Supervisor(context.build(Variant.PLAIN))) {
      return Adapter.of(supervisor.features()).hasRuntime();
    }
  }

  /**
   * A distribution's flags change the switch and the calls of libc, which some themes add nothing
   * to.
   */
  @Override
  public List<Optimisation> otherBuilds() {
    return switch (theme) {
      case TIMEOUTS, CONDITIONS, SHARED_STACKS, STREAMS -> List.of(Optimisation.O0);
      default -> List.of(Optimisation.O0, Optimisation.O2_DISTRO);
    };
  }

  @Override
  public Script parse(ReplayFile file) {
    return ScriptDriver.parse(file, Set.of(SchedulerFeature.values()));
  }
}
