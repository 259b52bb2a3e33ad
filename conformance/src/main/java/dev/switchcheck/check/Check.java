package dev.switchcheck.check;

import dev.switchcheck.arch.Architecture;
import java.util.function.Function;

/**
 * The one definition of a check.
 *
 * @param summary what it holds, as `switchcheck list` and the docs give it
 * @param rule why that must hold, with the source
 */
public record Check(
    String id,
    Function<Architecture, Level> level,
    String summary,
    Function<Architecture, String> rule,
    Procedure procedure) {

  public static Check required(
      String id, String summary, Function<Architecture, String> rule, Procedure procedure) {
    return new Check(id, arch -> Level.REQUIRED, summary, rule, procedure);
  }

  public static Check recommended(
      String id, String summary, Function<Architecture, String> rule, Procedure procedure) {
    return new Check(id, arch -> Level.RECOMMENDED, summary, rule, procedure);
  }

  public String family() {
    return id.substring(0, id.indexOf('.'));
  }
}
