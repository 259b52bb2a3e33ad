package dev.switchcheck.generator;

import dev.switchcheck.check.Generators;
import dev.switchcheck.check.Sample;
import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Theme;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Schedule;
import java.util.Iterator;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Draws from jqwik's arbitraries without its engine, which runs one property at a time in a JVM.
 * Only making a generator touches jqwik's global state, as long as no arbitrary is lazy or
 * flat-mapped.
 */
public final class JqwikGenerators implements Generators {
  private static final int GENERATION_SIZE = 1000;

  @Override
  public Iterator<Sample<Schedule>> schedules(
      Set<Ingredient> mix, Abilities abilities, int length, long seed) {
    return draw(Schedules.of(mix, abilities, length), seed);
  }

  @Override
  public Iterator<Sample<Program>> programs(Theme theme, Set<Part> parts, int length, long seed) {
    return draw(
        Schedules.wishes((length + 1) / 2)
            .map(
                wishes ->
                    theme == Theme.HOOKS
                        ? CallComposer.compose(wishes)
                        : TaskComposer.compose(wishes, theme, parts)),
        seed);
  }

  private static <T> Iterator<Sample<T>> draw(Arbitrary<T> arbitrary, long seed) {
    RandomGenerator<T> generator = generatorOf(arbitrary);
    Random random = new Random(seed);
    return Stream.<Sample<T>>generate(() -> new Drawn<>(generator.next(random))).iterator();
  }

  private static synchronized <T> RandomGenerator<T> generatorOf(Arbitrary<T> arbitrary) {
    JqwikSession.start();
    try {
      return arbitrary.generator(GENERATION_SIZE);
    } finally {
      JqwikSession.finish();
    }
  }

  private record Drawn<T>(Shrinkable<T> shrinkable) implements Sample<T> {
    @Override
    public T value() {
      return shrinkable.value();
    }

    @Override
    public Stream<Sample<T>> simpler() {
      return shrinkable.shrink().map(Drawn::new);
    }
  }
}
