package dev.switchcheck.check;

import java.util.stream.Stream;

/** A generated value, and the simpler ones that its generator can offer. */
public interface Sample<T> {
  T value();

  Stream<Sample<T>> simpler();
}
