package dev.switchcheck.build;

import dev.switchcheck.problem.Problem;

/** The compiler or the linker refused the sources. */
public final class BuildFailure extends Problem {
  public BuildFailure(String message) {
    super(message);
  }
}
