package dev.switchcheck.check;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a check found, before the manifest and the flags say how much that matters. */
public sealed interface Outcome {
  /** It ran to its end and held. */
  record Held(int tries, String note) implements Outcome {
    public static final Held UNTRIED = new Held(0, "");

    private static final String BETWEEN_REMARKS = "; ";

    /** The tries of both, and each of their remarks once. */
    public Held and(Held other) {
      return new Held(
          tries + other.tries,
          Stream.of(note, other.note)
              .flatMap(remarks -> Stream.of(remarks.split(BETWEEN_REMARKS)))
              .filter(remark -> !remark.isEmpty())
              .distinct()
              .collect(Collectors.joining(BETWEEN_REMARKS)));
    }

    public Held remarking(String remark) {
      return and(new Held(0, remark));
    }
  }

  /** It did not hold. The message is a headline, then lines of detail. */
  record Broken(
      int tries, String message, int specificity, String faultId, Optional<Counterexample> example)
      implements Outcome {
    public Broken withLine(String detail) {
      return new Broken(tries, message + "\n" + detail, specificity, faultId, example);
    }
  }

  /**
   * A shrunk failure.
   *
   * @param setting the lines of a replay file that come before the steps
   * @param steps each one's words are its line in a replay file
   */
  record Counterexample(int shrunkFrom, List<String> setting, List<StepView> steps) {}
}
