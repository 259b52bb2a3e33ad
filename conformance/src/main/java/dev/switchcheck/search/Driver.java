package dev.switchcheck.search;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.protocol.Supervisor;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Runs and changes one kind of case, for one check in one built program. */
public interface Driver<C> extends AutoCloseable {
  /** Those of the check's fixed cases that the subject can run. */
  List<C> fixedCases();

  /** Absent if the check has only fixed cases. */
  Optional<CaseMix<C>> mix();

  /** What a pass should say about the things that it left out. */
  List<String> remarks();

  /** Runs a case in a fresh process. The time limit is for each step. */
  Attempt<C> runAlone(C input, Duration timeLimit);

  default Attempt<C> runAlone(C input) {
    return runAlone(input, Supervisor.TIME_LIMIT);
  }

  /** Runs the first few cases, one at least, once each and in one round trip. */
  List<Attempt<C>> runBatch(List<C> inputs, boolean freshProcess, Duration timeLimit);

  /** The case in a replay file. Throws a Problem if the subject cannot run it. */
  C parse(ReplayFile file);

  int steps(C input);

  /** The cases that are one change simpler, with the largest changes first. */
  Iterator<C> simpler(C input);

  /** The same case with the usual names, and without any step that cannot be taken. */
  C normalized(C input);

  /** The case, to be run this many times in one process or as often as is allowed. */
  C repeated(C input, int rounds);

  /** The same steps at full speed, if the case traps at each instruction. */
  default Optional<C> unstepped(C input) {
    return Optional.empty();
  }

  /** The steps of {@code input}, with the rounds and other run conditions of {@code model}. */
  C withConditionsOf(C input, C model);

  /** One case that takes the steps of both, if there is such a case. */
  Optional<C> joined(C earlier, C later);

  @Override
  void close();
}
