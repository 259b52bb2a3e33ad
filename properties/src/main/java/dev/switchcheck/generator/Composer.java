package dev.switchcheck.generator;

import static dev.switchcheck.schedule.Operation.CREATE;
import static dev.switchcheck.schedule.Operation.DESTROY;
import static dev.switchcheck.schedule.Operation.FINISH;
import static dev.switchcheck.schedule.Operation.RESUME;
import static dev.switchcheck.schedule.Operation.TRANSFER;
import static dev.switchcheck.schedule.Operation.YIELD;

import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Model;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.Stack;
import dev.switchcheck.schedule.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Turns wishes into a schedule that the subject can run, by asking the model what is possible. */
final class Composer {
  static final int MOST_COROUTINES = Actors.LEAST_CAPACITY;
  private static final int THREADS = 3;

  private enum Kind {
    RESUME_OLD,
    YIELD,
    RESUME_NEW,
    FINISH,
    TRANSFER,
    CREATE,
    DESTROY,
    PROBE,
    HAND_OVER,
    DIVE,
    SWARM
  }

  private final Set<Ingredient> mix;
  private final Shapes shapes;
  private final Map<Integer, Stack> stacks = new LinkedHashMap<>();
  private final Model model;

  private Composer(Set<Ingredient> mix, Abilities abilities) {
    this.mix = mix;
    shapes = new Shapes(mix, abilities);
    boolean migration = abilities.migration() && mix.contains(Ingredient.MIGRATION);
    model =
        new Model(
            new Abilities(
                abilities.nesting(), abilities.transfer(), abilities.sharedStacks(), migration),
            id -> stacks.getOrDefault(id, Stack.USUAL));
  }

  static Schedule compose(List<Wish> wishes, Set<Ingredient> mix, Abilities abilities) {
    Composer composer = new Composer(mix, abilities);
    wishes.forEach(composer::grant);
    int lanes = mix.contains(Ingredient.LANES) ? 2 + wishes.size() % 2 : 1;
    return new Schedule(
        composer.stacks, composer.model.steps(), Conditions.ORDINARY.withLanes(lanes));
  }

  /** In thousandths. The plainest kind takes whatever the others leave. */
  private int weight(Kind kind) {
    return switch (kind) {
      case RESUME_OLD -> 0;
      case YIELD -> 270;
      case RESUME_NEW -> 70;
      case FINISH -> 40;
      case TRANSFER -> mix.contains(Ingredient.MANY_TRANSFERS) ? 300 : 60;
      case CREATE -> 20;
      case DESTROY -> 60;
      case PROBE -> mix.contains(Ingredient.FILLS) || mix.contains(Ingredient.OVERFLOWS) ? 80 : 0;
      case HAND_OVER -> mix.contains(Ingredient.THREADS) ? 120 : 0;
      case DIVE -> mix.contains(Ingredient.DEEP_CHAINS) ? 10 : 1;
      case SWARM -> 1;
    };
  }

  private Kind kindOf(Wish wish) {
    int rest = Wish.KINDS;
    Kind[] kinds = Kind.values();
    for (int i = kinds.length - 1; i > 0; i--) {
      rest -= weight(kinds[i]);
      if (wish.kind() >= rest) {
        return kinds[i];
      }
    }
    return Kind.RESUME_OLD;
  }

  private void grant(Wish wish) {
    boolean granted =
        switch (kindOf(wish)) {
          case RESUME_OLD -> withOld(RESUME, wish);
          case YIELD -> take(Step.of(YIELD), wish);
          case RESUME_NEW -> withNew(RESUME, wish);
          case FINISH -> take(Step.of(FINISH), wish);
          case TRANSFER -> withOld(TRANSFER, wish) || withNew(TRANSFER, wish);
          case CREATE -> withNew(CREATE, wish);
          case DESTROY -> withOld(DESTROY, wish);
          case PROBE ->
              take(
                  Step.of(mix.contains(Ingredient.FILLS) ? Operation.FILL : Operation.OVERFLOW),
                  wish);
          case HAND_OVER -> take(Step.of(Operation.HAND_OVER, wish.pick() % THREADS), wish);
          case DIVE -> repeat(wish, each -> withOld(RESUME, each) || withNew(RESUME, each));
          case SWARM -> repeat(wish, each -> withNew(RESUME, each) && take(Step.of(YIELD), each));
        };
    if (!granted && !take(Step.of(YIELD), wish) && !withOld(RESUME, wish)) {
      withNew(RESUME, wish);
    }
  }

  private static boolean repeat(Wish wish, Predicate<Wish> action) {
    int done = 0;
    while (done <= wish.pick()
        && action.test(new Wish(wish.kind(), done, wish.shape() * (done + 1)))) {
      done++;
    }
    return done > 0;
  }

  private boolean withOld(Operation operation, Wish wish) {
    List<Integer> alive = model.alive();
    for (int i = 0; i < alive.size(); i++) {
      Step step = Step.of(operation, alive.get((wish.pick() + i) % alive.size()));
      if (model.objection(step).isEmpty()) {
        return take(step, wish);
      }
    }
    return false;
  }

  private boolean withNew(Operation operation, Wish wish) {
    int coroutine = Actors.FIRST_COROUTINE + stacks.size();
    if (stacks.size() == MOST_COROUTINES) {
      return false;
    }
    stacks.put(coroutine, shapes.stack(wish.shape(), stacks.values()));
    boolean taken = take(Step.of(operation, coroutine), wish);
    if (!taken) {
      stacks.remove(coroutine);
    }
    return taken;
  }

  private boolean take(Step step, Wish wish) {
    return model.attempt(shapes.dress(step, wish.shape(), model.roomForFrames()));
  }
}
