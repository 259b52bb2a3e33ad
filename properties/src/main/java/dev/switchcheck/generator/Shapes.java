package dev.switchcheck.generator;

import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Site;
import dev.switchcheck.schedule.Stack;
import dev.switchcheck.schedule.Step;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Turns a wish's shape into stacks and frames. */
record Shapes(Set<Ingredient> mix, Abilities abilities) {
  private static final int KIB = 1024;
  private static final List<Integer> ROUND_SIZES =
      List.of(16 * KIB, 16 * KIB, 20 * KIB, 32 * KIB, 32 * KIB, 64 * KIB, 64 * KIB, 128 * KIB);
  private static final List<Site> SITES = List.of(Site.values());
  private static final int SHARED_STACKS = 3;

  /** A coroutine on a shared stack that is in use already takes that stack as it is. */
  Stack stack(int shape, Collection<Stack> earlier) {
    if (shape == 0) {
      return Stack.USUAL;
    }
    SplittableRandom random = new SplittableRandom(~shape);
    int size =
        ROUND_SIZES.get(random.nextInt(ROUND_SIZES.size()))
            + (random.nextInt(3) == 0 ? random.nextInt(4 * KIB) : 0);
    int sharedPercent =
        mix.contains(Ingredient.CROWDED_STACKS)
            ? 85
            : mix.contains(Ingredient.SHARED_STACKS) ? 35 : 0;
    if (!abilities.sharedStacks() || random.nextInt(100) >= sharedPercent) {
      return new Stack(size, random.nextBoolean() ? 0 : random.nextInt(64), Stack.PRIVATE);
    }
    int index = Math.min(random.nextInt(SHARED_STACKS), random.nextInt(SHARED_STACKS));
    return earlier.stream()
        .filter(stack -> stack.shared() == index)
        .findFirst()
        .orElse(Stack.shared(index, size));
  }

  /** Gives a step its frames, which take at most {@code room} bytes, and what the mix adds. */
  Step dress(Step bare, int shape, int room) {
    if (shape == 0) {
      return bare;
    }
    SplittableRandom random = new SplittableRandom(shape);
    Step step =
        mix.contains(Ingredient.FP_CHANGES) && random.nextInt(4) > 0
            ? bare.withFp(random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(256))
            : bare;
    if (!bare.operation().switches() || bare.operation() == Operation.FINISH) {
      return step;
    }
    if (mix.contains(Ingredient.EXCEPTION_SITES)) {
      step = step.withSite(SITES.get(random.nextInt(SITES.size())));
    }
    int depth = random.nextInt(4) == 0 ? 1 + random.nextInt(12) : 1;
    int most = room / depth - Step.FRAME_OVERHEAD;
    int largePerMille = mix.contains(Ingredient.LARGE_FRAMES) ? 40 : 3;
    int roll = random.nextInt(1000);
    int frame =
        roll < largePerMille
            ? most - random.nextInt(1 + most / 4)
            : 1 + random.nextInt(roll < 4 * largePerMille ? 8 * KIB : roll < 300 ? 512 : 64);
    return step.withFrames(Math.max(1, Math.min(frame, most)), depth);
  }
}
