package dev.switchcheck.generator;

import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Schedule;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/** The arbitrary of schedules that every random check draws from. */
public final class Schedules {
  private Schedules() {}

  public static Arbitrary<Schedule> of(Set<Ingredient> mix, Abilities abilities, int length) {
    return wishes(length).map(wishes -> Composer.compose(wishes, mix, abilities));
  }

  static Arbitrary<List<Wish>> wishes(int length) {
    return Combinators.combine(below(Wish.KINDS), below(Wish.PICKS), below(Wish.SHAPES))
        .as(Wish::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(length)
        .withSizeDistribution(RandomDistribution.uniform())
        .withoutEdgeCases();
  }

  private static Arbitrary<Integer> below(int limit) {
    return Arbitraries.integers()
        .between(0, limit - 1)
        .withDistribution(RandomDistribution.uniform());
  }
}
