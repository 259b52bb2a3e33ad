package dev.switchcheck.generator;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;

/** Arbitraries without jqwik's bias towards small values. Each shrinks towards its first value. */
final class Uniform {
  private Uniform() {}

  static Arbitrary<Integer> below(int limit) {
    return Arbitraries.integers()
        .between(0, limit - 1)
        .withDistribution(RandomDistribution.uniform());
  }

  /** A value that is listed twice is twice as likely. */
  static <T> Arbitrary<T> among(List<T> values) {
    return below(values.size()).map(values::get);
  }

  /** True once in so many times. */
  static Arbitrary<Boolean> onceIn(int times) {
    return below(times).map(value -> value == times - 1);
  }

  static <T> Arbitrary<List<T>> listOf(Arbitrary<T> element, int longest) {
    return element
        .list()
        .ofMinSize(1)
        .ofMaxSize(longest)
        .withSizeDistribution(RandomDistribution.uniform());
  }
}
