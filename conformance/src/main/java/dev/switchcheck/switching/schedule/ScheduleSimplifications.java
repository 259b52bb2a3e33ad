package dev.switchcheck.switching.schedule;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The schedules that are one change simpler than a given one, with the largest changes first. */
public final class ScheduleSimplifications {
  private ScheduleSimplifications() {}

  /** Lazily, and not all of them possible: {@link Plan#of} drops the steps that are not. */
  public static Iterator<Schedule> of(Schedule schedule) {
    List<Supplier<Schedule>> all = new ArrayList<>();
    all.add(
        () ->
            schedule.withSteps(
                schedule.steps().stream().map(ScheduleSimplifications::bare).toList()));
    all.add(() -> schedule.withAllStacks(stack -> StackSpec.USUAL));
    all.add(() -> schedule.withAllStacks(ScheduleSimplifications::usualSize));
    RunConditions conditions = schedule.conditions();
    all.add(schedule::onOneThread);
    all.add(() -> schedule.under(conditions.withPageSize(0)));
    all.add(() -> schedule.under(conditions.withFailingCall(0)));
    if (conditions.lanes() == 1) {
      all.add(() -> schedule.under(conditions.withSignals(RunConditions.UNSTEPPED)));
    }
    addRemovals(schedule, all);
    addMerges(schedule, all);
    for (int coroutine : schedule.coroutines()) {
      all.add(() -> schedule.withStack(coroutine, StackSpec.USUAL));
      StackSpec stack = schedule.stackOf(coroutine);
      if (!stack.isShared()) {
        all.add(() -> schedule.withStack(coroutine, StackSpec.sized(stack.size())));
        all.add(() -> schedule.withStack(coroutine, usualSize(stack)));
      }
    }
    for (int i = 0; i < schedule.steps().size(); i++) {
      int index = i;
      simpler(schedule.steps().get(i))
          .forEach(step -> all.add(() -> replaced(schedule, index, 1, List.of(step))));
    }
    return all.stream().map(Supplier::get).iterator();
  }

  private static void addRemovals(Schedule schedule, List<Supplier<Schedule>> all) {
    int size = schedule.steps().size();
    for (int length = size / 2; length > 0; length = length == 3 ? 2 : length / 2) {
      for (int start = 0; start + length <= size; start += length > 2 ? length : 1) {
        int from = start;
        int count = length;
        all.add(() -> replaced(schedule, from, count, List.of()));
      }
    }
    for (int coroutine : schedule.coroutines()) {
      all.add(() -> without(schedule, coroutine));
    }
  }

  /** Lets one coroutine play another's part too, which makes their steps removable. */
  private static void addMerges(Schedule schedule, List<Supplier<Schedule>> all) {
    List<Integer> coroutines = schedule.coroutines();
    for (int i = 1; i < Math.min(coroutines.size(), 4); i++) {
      int from = coroutines.get(i);
      for (int to : coroutines.subList(0, i)) {
        all.add(
            () ->
                schedule.withSteps(
                    schedule.steps().stream()
                        .map(s -> s.target() == from ? s.with(s.operation(), to) : s)
                        .toList()));
      }
    }
  }

  /** Drops the steps that name a coroutine, and those with which it gives control back. */
  private static Schedule without(Schedule schedule, int coroutine) {
    List<Step> kept = new ArrayList<>();
    for (Move move : Plan.of(schedule, Abilities.ALL).moves()) {
      Step step = move.step();
      boolean own = move.actor() == coroutine;
      if (move.implied() || move.number() > schedule.steps().size() || step.target() == coroutine) {
        continue;
      }
      if (own && step.operation() == Operation.TRANSFER) {
        kept.add(step.with(Operation.RESUME, step.target()));
      } else if (!own || step.operation().hasTarget()) {
        kept.add(step);
      }
    }
    return schedule.withSteps(kept);
  }

  private static Stream<Step> simpler(Step step) {
    Operation plainer =
        switch (step.operation()) {
          case TRANSFER -> Operation.RESUME;
          case FINISH -> Operation.YIELD;
          default -> step.operation();
        };
    return Stream.of(
            bare(step),
            step.with(plainer, step.target()),
            step.withFrames(Step.SMALLEST_FRAME, 1),
            step.withFrames(step.frame(), 1),
            step.withFrames(
                Math.max(Step.SMALLEST_FRAME, Integer.highestOneBit(step.frame() - 1)),
                step.depth()),
            step.withFp(Integer.lowestOneBit(step.fp())),
            step.withFp(step.fp() & (step.fp() - 1)),
            step.withSite(Site.PLAIN))
        .distinct()
        .filter(other -> !other.equals(step));
  }

  private static Step bare(Step step) {
    return Step.of(step.operation(), step.target());
  }

  private static StackSpec usualSize(StackSpec stack) {
    return new StackSpec(StackSpec.USUAL.size(), stack.offset(), stack.shared());
  }

  private static Schedule replaced(Schedule schedule, int from, int count, List<Step> replacement) {
    List<Step> steps = new ArrayList<>(schedule.steps());
    steps.subList(from, from + count).clear();
    steps.addAll(from, replacement);
    return schedule.withSteps(steps);
  }
}
