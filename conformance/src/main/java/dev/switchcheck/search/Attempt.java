package dev.switchcheck.search;

import dev.switchcheck.check.Outcome;
import dev.switchcheck.protocol.Ending;
import java.util.List;
import java.util.Optional;

/** One run of a case, and what its check made of it. */
public interface Attempt<C> {
  C input();

  Ending ending();

  /** How many times the case ran in this process. */
  int rounds();

  boolean failed();

  /**
   * Whether the check's own rule was broken. A crash or a hang is a failure, but not an exact one.
   */
  boolean isExact();

  default boolean hung() {
    return ending().kind() == Ending.Reason.HUNG;
  }

  /** What the subject was last asked to do, such as "yields". */
  String lastAction();

  /** Why a run that did not fail proves nothing, if that is so. */
  default Optional<String> whyInconclusive() {
    return Optional.empty();
  }

  /** Something worth saying about a run that did not fail. */
  default Optional<String> remark() {
    return Optional.empty();
  }

  /** The case without what came after the failure. */
  C upToFailure();

  /** Words the failure, and may run the case again to say more. */
  Outcome.Broken explain(int tries, int shrunkFrom);

  /** One line for each thing that happened, for {@code replay --trace}. */
  List<String> timeline();
}
