package dev.switchcheck.scheduler;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.protocol.Symbols;
import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.rules.LeakRule;
import dev.switchcheck.scheduler.rules.Timeline;
import dev.switchcheck.scheduler.rules.Trace;
import dev.switchcheck.scheduler.rules.TraceJudge;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.scheduler.script.Verb;
import dev.switchcheck.search.Attempt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last round of a script that ran, and what was wrong with it. */
public record ScriptAttempt(
    Trace trace, Optional<TraceJudge.TraceFinding> finding, ScriptDriver driver)
    implements Attempt<Script> {
  private static final int EVENTS_IN_MESSAGE = 8;

  @Override
  public Script input() {
    return trace.script();
  }

  @Override
  public Ending ending() {
    return trace.ending();
  }

  @Override
  public int rounds() {
    return input().rounds();
  }

  @Override
  public boolean failed() {
    return finding.isPresent();
  }

  @Override
  public boolean isExact() {
    return failed() && !finding.get().isDeath();
  }

  /** The scheduler chooses the order of the steps, so any of them may have come first. */
  @Override
  public Script upToFailure() {
    return input();
  }

  /**
   * Tells of the first step that the library refused, or of signals and shortages that it kept out.
   */
  @Override
  public Optional<String> remark() {
    if (input().has(Verb.INTERRUPT)
        && trace.events().stream().noneMatch(event -> event.kind() == Event.Kind.INTERRUPTED)) {
      return Optional.of("the library keeps the signal from its waits");
    }
    if (input().steps().stream().filter(ScriptStep::makesShortage).count()
        > trace.events().stream()
            .filter(event -> event.kind() == Event.Kind.CALLED && step(event).makesShortage())
            .count()) {
      return Optional.of("left out failed allocations: the subject has its own malloc");
    }
    return trace.events().stream()
        .filter(this::isRefusal)
        .findFirst()
        .map(event -> "refused \"%s\"".formatted(step(event)));
  }

  private boolean isRefusal(Event event) {
    if (event.kind() != Event.Kind.RETURNED) {
      return false;
    }
    ScriptStep step = step(event);
    if (step.verb() == Verb.CROWD) {
      return event.value() < step.argument(0);
    }
    return event.value() < 0
        && (step.isExtreme() || step.pollsOneEndTwice() || Theme.of(input()) == Theme.HIGH_NUMBERS);
  }

  private ScriptStep step(Event event) {
    return input().steps().get(event.step());
  }

  /** The return that broke a rule, if it was one and time had passed. Its time may be stretched. */
  private Optional<Event> wrongReturn() {
    return finding
        .filter(found -> !found.isDeath())
        .map(found -> trace.events().get(found.seen() - 1))
        .filter(event -> event.kind() == Event.Kind.RETURNED && event.time() > 0);
  }

  /**
   * The same failure in a run whose waits are hardly stretched, so that its times are the
   * library's.
   */
  private Optional<ScriptAttempt> unstretched() {
    return wrongReturn()
        .filter(any -> driver.pace().equals(Pace.USUAL))
        .map(any -> driver.runAlone(input(), Pace.FINE, Supervisor.TIME_LIMIT))
        .filter(
            again -> again.wrongReturn().map(Event::step).equals(wrongReturn().map(Event::step)));
  }

  /** The run whose message is shown. */
  ScriptAttempt told() {
    return unstretched().orElse(this);
  }

  @Override
  public Outcome.Broken explain(int tries, int shrunkFrom) {
    Optional<ScriptAttempt> unstretched = unstretched();
    ScriptAttempt told = unstretched.orElse(this);
    List<String> lines = new ArrayList<>(List.of(told.finding.orElseThrow().headline()));
    if (unstretched.isEmpty() && wrongReturn().isPresent()) {
      lines.add("if the library ticks, its waits were stretched, and these times are upper bounds");
    }
    if (!isExact()) {
      lines.addAll(symbols().describeFrames(ending().frames()));
      lines.addAll(ending().lastWords());
    }
    List<String> timeline = told.ownTimeline();
    lines.addAll(
        timeline.subList(Math.max(0, timeline.size() - EVENTS_IN_MESSAGE), timeline.size()));
    List<StepView> steps = input().steps().stream().map(ScriptAttempt::view).toList();
    return new Outcome.Broken(
        tries,
        String.join("\n", lines),
        specificity(),
        faultId(),
        Optional.of(new Outcome.Counterexample(shrunkFrom, input().setting(), steps)));
  }

  /**
   * Each check holds scripts to the whole model, so the shrunk script tells whose fault this is.
   */
  private int specificity() {
    if (ending().isAtStartUp()) {
      return Specificity.AT_START_UP;
    }
    boolean leaks = driver.theme() == Theme.LEAKS && rounds() == LeakRule.ROUNDS;
    if (!leaks && Theme.of(input()) != driver.theme()) {
      return Specificity.INCIDENTAL;
    }
    return isExact() ? Specificity.EXACT : Specificity.LIKELY;
  }

  private String faultId() {
    if (hung() && !isExact()) {
      return FaultId.ofHang(lastAction());
    }
    return FaultId.of(
        Theme.of(input()),
        finding.orElseThrow().headline(),
        symbols().functions(ending().frames()));
  }

  private Symbols symbols() {
    return driver.agent().supervisor().symbols();
  }

  @Override
  public String lastAction() {
    return Event.lastCall(trace.events()).map(call -> step(call).verb().name()).orElse("");
  }

  private static StepView view(ScriptStep step) {
    String task = Slot.TASK.word(step.task());
    return new StepView(step.toString(), task, task, Map.of());
  }

  @Override
  public List<String> timeline() {
    return told().ownTimeline();
  }

  private List<String> ownTimeline() {
    return new Timeline(trace)
        .lines(finding.map(TraceJudge.TraceFinding::seen).orElse(trace.events().size()));
  }
}
