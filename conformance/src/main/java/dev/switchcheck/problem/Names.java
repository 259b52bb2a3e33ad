package dev.switchcheck.problem;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Words the refusal of a name that is not among the valid ones. */
public final class Names {
  private static final int MOST_LISTED = 12;
  private static final int LONGEST = 200;

  private Names() {}

  /** The choice that is written like this, in any letter case. */
  public static <T> T choose(String what, String given, List<T> choices) {
    List<String> names = choices.stream().map(String::valueOf).toList();
    return choices.stream()
        .filter(choice -> String.valueOf(choice).equalsIgnoreCase(given.strip()))
        .findFirst()
        .orElseThrow(() -> new Problem(unknown(what, given, names)));
  }

  /** For example: unknown key "source"; did you mean "sources"? */
  public static String unknown(String what, String given, Collection<String> valid) {
    boolean listed = valid.size() > 1 && valid.size() <= MOST_LISTED;
    String choices = listed ? " (valid: " + String.join(", ", valid) + ")" : "";
    return "unknown "
        + what
        + " \""
        + StringUtils.abbreviate(given, LONGEST)
        + "\""
        + nearest(given, valid)
        + choices;
  }

  /** The end of a sentence that offers the nearest valid name; empty if there is none. */
  public static String nearest(String given, Collection<String> valid) {
    // The time for a distance is the product of the two lengths.
    String lower = StringUtils.left(given, LONGEST).toLowerCase(Locale.ROOT);
    return valid.stream()
        .min(Comparator.comparing(name -> distance(lower, name)))
        .map(nearest -> "; did you mean \"" + nearest + "\"?")
        .orElse("");
  }

  private static int distance(String given, String name) {
    return LevenshteinDistance.getDefaultInstance().apply(given, name.toLowerCase(Locale.ROOT));
  }
}
