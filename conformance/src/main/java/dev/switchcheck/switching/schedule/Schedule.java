package dev.switchcheck.switching.schedule;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Steps, and the stacks of the coroutines that they name. A coroutine that no step creates is
 * created just before it first runs; whatever is left at the end yields and is destroyed.
 */
public record Schedule(Map<Integer, StackSpec> stacks, List<Step> steps, RunConditions conditions) {
  public static final int MOST_STEPS = 20_000;

  public static Schedule of(Step... steps) {
    return new Schedule(Map.of(), List.of(steps), RunConditions.ORDINARY);
  }

  public StackSpec stackOf(int coroutine) {
    return stacks.getOrDefault(coroutine, StackSpec.USUAL);
  }

  public Schedule withSteps(List<Step> newSteps) {
    return new Schedule(stacks, newSteps, conditions);
  }

  public Schedule withStack(int coroutine, StackSpec stack) {
    Map<Integer, StackSpec> changed = new HashMap<>(stacks);
    changed.put(coroutine, stack);
    return new Schedule(changed, steps, conditions);
  }

  public Schedule withAllStacks(UnaryOperator<StackSpec> change) {
    Map<Integer, StackSpec> changed = new HashMap<>();
    coroutines().forEach(coroutine -> changed.put(coroutine, change.apply(stackOf(coroutine))));
    return new Schedule(changed, steps, conditions);
  }

  public Schedule under(RunConditions newConditions) {
    return new Schedule(stacks, steps, newConditions);
  }

  /** Without copies and hand-overs; some of its steps may no longer be possible. */
  public Schedule onOneThread() {
    return new Schedule(
        stacks,
        steps.stream().filter(step -> step.operation() != Operation.HAND_OVER).toList(),
        conditions.lanes() > 1
            ? conditions.withLanes(1).withSignals(RunConditions.UNSTEPPED)
            : conditions);
  }

  /** In the order of first mention. */
  public List<Integer> coroutines() {
    return steps.stream().map(Step::target).filter(id -> !Actors.isRoot(id)).distinct().toList();
  }

  public boolean uses(Operation operation) {
    return steps.stream().anyMatch(step -> step.operation() == operation);
  }

  public boolean hasExtremeStack() {
    return coroutines().stream().anyMatch(coroutine -> stackOf(coroutine).isExtreme());
  }

  public boolean sharesStacks() {
    return coroutines().stream().anyMatch(coroutine -> stackOf(coroutine).isShared());
  }

  /** This schedule after another that has cleaned up, which gets private stacks and new names. */
  public Schedule after(Schedule earlier) {
    int shift =
        coroutines().stream().max(Integer::compare).orElse(Actors.ROOTS)
            + 1
            - Actors.FIRST_COROUTINE;
    Map<Integer, StackSpec> allStacks = new HashMap<>();
    coroutines().forEach(id -> allStacks.put(id, stackOf(id)));
    for (int id : earlier.coroutines()) {
      StackSpec stack = earlier.stackOf(id);
      allStacks.put(id + shift, stack.isShared() ? StackSpec.sized(stack.size()) : stack);
    }
    Stream<Step> first =
        earlier.steps.stream()
            .map(s -> Actors.isRoot(s.target()) ? s : s.with(s.operation(), s.target() + shift));
    return new Schedule(allStacks, Stream.concat(first, steps.stream()).toList(), conditions);
  }

  /** The same schedule with coroutines and shared stacks numbered in the order of first mention. */
  public Schedule renamed() {
    Map<Integer, Integer> names = new HashMap<>();
    Map<Integer, Integer> sharedNames = new HashMap<>();
    Map<Integer, StackSpec> renamed = new HashMap<>();
    for (int coroutine : coroutines()) {
      int name = Actors.FIRST_COROUTINE + names.size();
      names.put(coroutine, name);
      StackSpec stack = stackOf(coroutine);
      if (stack.isShared()) {
        int index = sharedNames.computeIfAbsent(stack.shared(), old -> sharedNames.size());
        stack = StackSpec.shared(index, stack.size());
      }
      renamed.put(name, stack);
    }
    List<Step> newSteps =
        steps.stream()
            .map(s -> s.with(s.operation(), names.getOrDefault(s.target(), s.target())))
            .toList();
    return new Schedule(renamed, newSteps, conditions);
  }
}
