package dev.switchcheck.check;

import dev.switchcheck.target.Optimisation;
import java.util.List;

/**
 * How a check is carried out. A Problem makes the verdict an error, and {@link NotRun} gives none.
 */
public interface Procedure {
  Outcome run(CheckContext context);

  /** The builds that a run with no --opt tries after -O2. */
  default List<Optimisation> otherBuilds() {
    return List.of();
  }

  /** Whether a fault may show in one run and not in the next, with the same seed. */
  default boolean isIntermittent() {
    return false;
  }

  /** Whether it needs a C++ compiler even for a subject in C. */
  default boolean needsCxx() {
    return false;
  }

  /** Whether it can run under --sanitize. */
  default boolean runsSanitized() {
    return false;
  }
}
