package dev.switchcheck.generator;

import static dev.switchcheck.switching.schedule.Operation.CREATE;
import static dev.switchcheck.switching.schedule.Operation.DESTROY;
import static dev.switchcheck.switching.schedule.Operation.FINISH;
import static dev.switchcheck.switching.schedule.Operation.RESUME;
import static dev.switchcheck.switching.schedule.Operation.TRANSFER;
import static dev.switchcheck.switching.schedule.Operation.YIELD;

import dev.switchcheck.switching.ScheduleMix;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import dev.switchcheck.switching.schedule.ScheduleModel;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Turns choices into a schedule that the subject can run, by asking the model what is possible. */
final class ScheduleBuilder {
  private static final int THREADS = 3;

  private final List<StepChoice> choices;
  private final Map<Integer, StackSpec> stacks = new LinkedHashMap<>();
  private final ScheduleModel model;

  private ScheduleBuilder(List<StepChoice> choices, ScheduleMix mix) {
    this.choices = choices;
    Abilities offered = mix.abilities();

    model =
        new ScheduleModel(
            mix.has(ScheduleFeature.MIGRATION) ? offered : offered.withoutMigration(),
            id -> stacks.getOrDefault(id, StackSpec.USUAL));
  }

  static Schedule build(List<StepChoice> choices, ScheduleMix mix) {
    ScheduleBuilder builder = new ScheduleBuilder(choices, mix);
    choices.forEach(builder::add);
    int lanes = mix.has(ScheduleFeature.LANES) ? 2 + choices.size() % 2 : 1;
    return new Schedule(
        builder.stacks, builder.model.steps(), RunConditions.ORDINARY.withLanes(lanes));
  }

  /** If the chosen step is not possible, a yield or a resume takes its place. */
  private void add(StepChoice choice) {
    boolean taken =
        switch (choice.action()) {
          case RESUME_OLD -> withOld(RESUME, choice);
          case YIELD -> take(Step.of(YIELD), choice);
          case RESUME_NEW -> withNew(RESUME, choice);
          case FINISH -> take(Step.of(FINISH), choice);
          case TRANSFER -> withOld(TRANSFER, choice) || withNew(TRANSFER, choice);
          case CREATE -> withNew(CREATE, choice);
          case DESTROY -> withOld(DESTROY, choice);
          case FILL -> take(Step.of(Operation.FILL), choice);
          case OVERFLOW -> take(Step.of(Operation.OVERFLOW), choice);
          case HAND_OVER -> take(Step.of(Operation.HAND_OVER, choice.pick() % THREADS), choice);
          case RESUME_MANY_NESTED ->
              repeat(choice, each -> withOld(RESUME, each) || withNew(RESUME, each));
          case START_MANY ->
              repeat(choice, each -> withNew(RESUME, each) && take(Step.of(YIELD), each));
        };
    if (!taken && !take(Step.of(YIELD), choice) && !withOld(RESUME, choice)) {
      withNew(RESUME, choice);
    }
  }

  /** The repetitions take their stacks and frames from the schedule's other choices, in turn. */
  private boolean repeat(StepChoice choice, Predicate<StepChoice> action) {
    int done = 0;
    while (done <= choice.pick() && action.test(choices.get(done % choices.size()))) {
      done++;
    }
    return done > 0;
  }

  private boolean withOld(Operation operation, StepChoice choice) {
    List<Integer> alive = model.alive();
    for (int i = 0; i < alive.size(); i++) {
      Step step = Step.of(operation, alive.get((choice.pick() + i) % alive.size()));
      if (model.objection(step).isEmpty()) {
        return take(step, choice);
      }
    }
    return false;
  }

  private boolean withNew(Operation operation, StepChoice choice) {
    int coroutine = Actors.FIRST_COROUTINE + stacks.size();
    if (stacks.size() == Actors.LEAST_CAPACITY) {
      return false;
    }
    // A shared stack that is in use already keeps its size.
    StackSpec wanted = choice.stack();
    stacks.put(
        coroutine,
        stacks.values().stream()
            .filter(stack -> stack.isShared() && stack.shared() == wanted.shared())
            .findFirst()
            .orElse(wanted));
    boolean taken = take(Step.of(operation, coroutine), choice);
    if (!taken) {
      stacks.remove(coroutine);
    }
    return taken;
  }

  private boolean take(Step bare, StepChoice choice) {
    Step step = bare.withFp(choice.fp());
    boolean hasFrames = bare.operation().switches() && bare.operation() != FINISH;
    return model.attempt(
        hasFrames
            ? choice.frames().applyTo(step.withSite(choice.site()), model.roomForFrames())
            : step);
  }
}
