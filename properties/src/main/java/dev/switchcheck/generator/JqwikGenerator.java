package dev.switchcheck.generator;

import dev.switchcheck.check.CaseGenerator;
import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.scheduler.ScriptMix;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.switching.ScheduleMix;
import java.util.Iterator;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Draws from jqwik's arbitraries without its engine, which runs one property at a time in a JVM.
 * Only making a generator uses jqwik's global state, as long as no arbitrary is lazy, flat-mapped
 * or a choice among arbitraries.
 */
public final class JqwikGenerator implements CaseGenerator {
  private static final int GENERATION_SIZE = 1000;

  /** Cases of up to about {@code length} steps, and now and then a much longer schedule. */
  public static <C> Arbitrary<C> arbitrary(CaseMix<C> mix, int length) {
    Arbitrary<?> cases;
    if (mix instanceof ScriptMix scripts) {
      int choices = (length + 1) / 2;
      cases =
          scripts.theme() == Theme.HOOKS
              ? CallScriptBuilder.scripts(choices)
              : TaskChoice.scripts(scripts, choices);
    } else {
      cases = StepChoice.schedules((ScheduleMix) mix, length);
    }
    return cases.map(mix.caseType()::cast).withoutEdgeCases();
  }

  @Override
  public <C> Iterator<Sample<C>> draw(CaseMix<C> mix, SearchBudget budget) {
    RandomGenerator<C> generator = generatorOf(mix, budget.length());
    Random random = new Random(budget.seed());
    return Stream.<Sample<C>>generate(() -> new Drawn<>(generator.next(random))).iterator();
  }

  private static synchronized <C> RandomGenerator<C> generatorOf(CaseMix<C> mix, int length) {
    JqwikSession.start();
    try {
      return arbitrary(mix, length).generator(GENERATION_SIZE);
    } finally {
      JqwikSession.finish();
    }
  }

  private record Drawn<C>(Shrinkable<C> shrinkable) implements Sample<C> {
    @Override
    public C value() {
      return shrinkable.value();
    }

    @Override
    public Stream<Sample<C>> simpler() {
      return shrinkable.shrink().map(Drawn::new);
    }
  }
}
