package dev.switchcheck.host;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quotes words for {@code sh}, so that users' text never becomes syntax or an assignment. */
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("(?!\\w+\\+?=)[\\w@%+=:,./-]+");

  private Shell() {}

  public static String quote(Object word) {
    String text = word.toString();
    return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /**
   * A quoted path that no tool takes for an option, a file of options (@) or the sysroot (=, $).
   */
  public static String path(Object path) {
    return quote(path.toString().replaceFirst("^(?![\\w./])", "./"));
  }

  public static String join(Collection<?> words) {
    return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
  }
}
