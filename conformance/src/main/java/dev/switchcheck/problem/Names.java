package dev.switchcheck.problem;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Words the refusal of a name that is not among the valid ones. */
public final class Names {
  private static final int MOST_LISTED = 12;

  private Names() {}

  /** For example: unknown key "source"; did you mean "sources"? */
  public static String unknown(String what, String given, Collection<String> valid) {
    String lower = given.toLowerCase(Locale.ROOT);
    String hint =
        valid.stream()
            .min(Comparator.comparing(name -> distance(lower, name)))
            .map(nearest -> "; did you mean \"" + nearest + "\"?")
            .orElse("");
    boolean listed = valid.size() > 1 && valid.size() <= MOST_LISTED;
    String choices = listed ? " (valid: " + String.join(", ", valid) + ")" : "";
    return "unknown " + what + " \"" + given + "\"" + hint + choices;
  }

  private static int distance(String given, String name) {
    return LevenshteinDistance.getDefaultInstance().apply(given, name.toLowerCase(Locale.ROOT));
  }
}
