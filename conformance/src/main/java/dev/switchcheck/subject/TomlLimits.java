package dev.switchcheck.subject;

import dev.switchcheck.problem.Problem;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses TOML that would exhaust the parser, which recurses and has no limits of its own. */
final class TomlLimits {
  private static final int DEEPEST = 16;
  private static final int MOST_TOKENS = 50_000;

  /** A string of any of the four kinds, a comment, a bare word, or one other character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\"{3}(?:\\\\.|(?!\"{3}).)*+\"*|'{3}(?:(?!'{3}).)*+'*|\"(?:\\\\.|[^\"\n])*+\"?"
              + "|'[^'\n]*+'?|#[^\n]*|[\\w-]+|[^ \t\r]");

  private TomlLimits() {}

  static void require(Path file, String text) {
    int brackets = 0;
    int dots = 0;
    int count = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      char first = text.charAt(token.start());
      brackets += first == '[' || first == '{' ? 1 : 0;
      brackets -= brackets > 0 && (first == ']' || first == '}') ? 1 : 0;
      dots = first == ',' || first == '\n' ? 0 : dots + (first == '.' ? 1 : 0);
      if (brackets + dots > DEEPEST) {
        long line = text.substring(0, token.end()).lines().count();
        throw new Problem(file + ":" + line + ": nested deeper than the limit of " + DEEPEST);
      }
      if (++count > MOST_TOKENS) {
        throw new Problem(
            file + " has more than the limit of " + MOST_TOKENS + " words, signs and lines");
      }
    }
  }
}
