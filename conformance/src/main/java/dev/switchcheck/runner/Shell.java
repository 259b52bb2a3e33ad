package dev.switchcheck.runner;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quotes words for {@code sh}, so that users' text never becomes syntax. */
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private Shell() {}

  public static String quote(Object word) {
    String text = word.toString();
    return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  public static String join(Collection<?> words) {
    return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
  }
}
