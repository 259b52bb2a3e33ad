package dev.switchcheck.scheduler.script;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The simpler scripts to try in place of a failing one. */
public record ScriptSimplifications(Script script) {
  /** The largest changes come first. */
  public List<Script> all() {
    List<ScriptStep> steps = script.steps();
    List<Script> all = new ArrayList<>();
    if (script.rounds() > 1) {
      all.add(script.withRounds(script.rounds() / 2));
    }
    tasks().forEach(task -> all.add(without(i -> involves(steps.get(i), task))));
    for (int run = Math.max(1, steps.size() / 2); run > 0; run /= 2) {
      for (int end = steps.size(); end > 0; end -= run) {
        int first = end - run;
        int limit = end;
        all.add(without(i -> first <= i && i < limit));
      }
    }
    for (int i = 0; i < steps.size(); i++) {
      int changed = i;
      simpler(steps.get(i))
          .forEach(step -> all.add(mapped(j -> j == changed ? step : steps.get(j))));
    }
    return all.stream().filter(Script::isValid).toList();
  }

  /** The same script, with its tasks named from A and each one's steps together. */
  public Script tidied() {
    List<Integer> tasks = tasks();
    return new Script(
        script.steps().stream()
            .map(step -> step.spawns() ? step.with(0, tasks.indexOf(step.argument(0))) : step)
            .map(step -> new ScriptStep(tasks.indexOf(step.task()), step.verb(), step.arguments()))
            .sorted(Comparator.comparing(ScriptStep::task))
            .toList(),
        script.rounds());
  }

  private List<Integer> tasks() {
    return script.steps().stream()
        .flatMap(step -> Stream.of(step.task(), step.spawns() ? step.argument(0) : step.task()))
        .distinct()
        .sorted()
        .toList();
  }

  private static boolean involves(ScriptStep step, int task) {
    return step.task() == task || (step.spawns() && step.argument(0) == task);
  }

  private static List<ScriptStep> simpler(ScriptStep step) {
    List<ScriptStep> all = new ArrayList<>(plainer(step));
    for (int i = step.spawns() ? 1 : 0; i < step.arguments().size(); i++) {
      int index = i;
      step.verb()
          .slots()
          .get(i)
          .simpler(step.argument(i))
          .forEach(value -> all.add(step.with(index, value)));
    }
    return all;
  }

  /** Steps with a plainer verb. With them, the checks that meet one fault arrive at one script. */
  private static List<ScriptStep> plainer(ScriptStep step) {
    int task = step.task();
    List<ScriptStep> all = new ArrayList<>();
    if (step.timeout() != Slot.NONE && step.verb() != Verb.SLEEP) {
      all.add(ScriptStep.of(task, Verb.SLEEP, step.timeout()));
    }
    switch (step.verb()) {
      case SLEEP, SPIN, WORK, CROWD -> all.add(ScriptStep.of(task, Verb.YIELD));
      case SPAWN_SHARED -> all.add(ScriptStep.of(task, Verb.SPAWN, step.argument(0)));
      case POLL_TWO -> all.addAll(List.of(pollOf(step, 0), pollOf(step, 1)));
      case POLL_MANY -> all.add(pollOf(step, 0));
      case CLOSE_ANYWAY, HANG_UP -> all.add(ScriptStep.of(task, Verb.CLOSE, step.argument(0)));
      case CALL_SOCKET_AT ->
          all.add(ScriptStep.of(task, Verb.CALL_SOCKET, step.argument(0), step.argument(1)));
      default -> {}
    }
    return all;
  }

  private static ScriptStep pollOf(ScriptStep step, int entry) {
    return ScriptStep.of(
        step.task(),
        Verb.POLL,
        step.argument(2 * entry),
        step.argument(2 * entry + 1),
        step.timeout());
  }

  private Script without(IntPredicate dropped) {
    return new Script(
        indices().filter(dropped.negate()).mapToObj(script.steps()::get).toList(), script.rounds());
  }

  private Script mapped(IntFunction<ScriptStep> step) {
    return new Script(indices().mapToObj(step).toList(), script.rounds());
  }

  private IntStream indices() {
    return IntStream.range(0, script.steps().size());
  }
}
