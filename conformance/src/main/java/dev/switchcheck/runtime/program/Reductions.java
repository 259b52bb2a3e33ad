package dev.switchcheck.runtime.program;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The simpler programs to try in place of a failing one. */
public record Reductions(Program program) {
  /** The boldest come first. */
  public List<Program> all() {
    List<Step> steps = program.steps();
    List<Program> all = new ArrayList<>();
    if (program.rounds() > 1) {
      all.add(program.withRounds(program.rounds() / 2));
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
    return all.stream().filter(Program::isValid).toList();
  }

  /** The same program, with its tasks named from A and each one's steps together. */
  public Program tidied() {
    List<Integer> tasks = tasks();
    return new Program(
        program.steps().stream()
            .map(step -> step.spawns() ? step.with(0, tasks.indexOf(step.argument(0))) : step)
            .map(step -> new Step(tasks.indexOf(step.task()), step.verb(), step.arguments()))
            .sorted(Comparator.comparing(Step::task))
            .toList(),
        program.rounds());
  }

  private List<Integer> tasks() {
    return program.steps().stream()
        .flatMap(step -> Stream.of(step.task(), step.spawns() ? step.argument(0) : step.task()))
        .distinct()
        .sorted()
        .toList();
  }

  private static boolean involves(Step step, int task) {
    return step.task() == task || (step.spawns() && step.argument(0) == task);
  }

  private static List<Step> simpler(Step step) {
    List<Step> all = new ArrayList<>();
    if (step.verb() == Verb.SPAWN_SHARED) {
      all.add(Step.of(step.task(), Verb.SPAWN, step.argument(0)));
    }
    if (step.verb() == Verb.POLL_TWO) {
      for (int entry : new int[] {0, 2}) {
        all.add(
            Step.of(
                step.task(),
                Verb.POLL,
                step.argument(entry),
                step.argument(entry + 1),
                step.timeout()));
      }
    }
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

  private Program without(IntPredicate dropped) {
    return new Program(
        indices().filter(dropped.negate()).mapToObj(program.steps()::get).toList(),
        program.rounds());
  }

  private Program mapped(IntFunction<Step> step) {
    return new Program(indices().mapToObj(step).toList(), program.rounds());
  }

  private IntStream indices() {
    return IntStream.range(0, program.steps().size());
  }
}
