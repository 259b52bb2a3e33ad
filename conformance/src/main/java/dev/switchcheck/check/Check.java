package dev.switchcheck.check;

import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Optimisation;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The one definition of a check.
 *
 * @param summary what it holds, as `switchcheck list` and the docs give it
 * @param rule why that must hold, with the source
 * @param turn a check waits for those of its cell with an earlier turn, to learn of their hangs
 */
public record Check(
    String id,
    Function<Architecture, Level> level,
    String summary,
    Function<Architecture, String> rule,
    Procedure procedure,
    int turn,
    Set<Check.Tag> tags) {
  private static final int LAST_TURN = 3;

  /** What sets a check apart from most. */
  public enum Tag {
    /** A breach is a feature that the library left out, and corrupts nothing. */
    OMISSION,
    /** Its rule does not depend on the code that a compiler makes, so one build is enough. */
    ONE_BUILD,
    /** AddressSanitizer would disturb what it measures. */
    UNSANITIZED
  }

  public static Check of(
      String id,
      Function<Architecture, Level> level,
      String summary,
      Function<Architecture, String> rule,
      Procedure procedure) {
    return new Check(id, level, summary, rule, procedure, LAST_TURN, Set.of());
  }

  public static Check required(
      String id, String summary, Function<Architecture, String> rule, Procedure procedure) {
    return of(id, arch -> Level.REQUIRED, summary, rule, procedure);
  }

  public static Check required(String id, String summary, String rule, Procedure procedure) {
    return required(id, summary, arch -> rule, procedure);
  }

  public static Check recommended(
      String id, String summary, Function<Architecture, String> rule, Procedure procedure) {
    return of(id, arch -> Level.RECOMMENDED, summary, rule, procedure);
  }

  public static Check recommended(String id, String summary, String rule, Procedure procedure) {
    return recommended(id, summary, arch -> rule, procedure);
  }

  /** Turn 1 is for the checks that best explain a hang, and turn 2 for those that add a feature. */
  public Check inTurn(int early) {
    return new Check(id, level, summary, rule, procedure, early, tags);
  }

  public Check with(Tag... others) {
    return new Check(id, level, summary, rule, procedure, turn, Set.of(others));
  }

  /** The builds that a run with no --opt tries after -O2. */
  public List<Optimisation> otherBuilds() {
    return tags.contains(Tag.ONE_BUILD) ? List.of() : procedure.otherBuilds();
  }

  public boolean needsCxx() {
    return procedure.needsCxx();
  }

  public boolean runsSanitized() {
    return !tags.contains(Tag.UNSANITIZED) && procedure.runsSanitized();
  }

  public String family() {
    return id.substring(0, id.indexOf('.'));
  }
}
