package dev.switchcheck.report;

import java.util.List;
import java.util.regex.Pattern;

/** Small pieces of wording that all reports share. */
public final class Text {
  /** The width of the terminal report. */
  static final int WIDTH = 100;

  private static final Pattern UNPRINTABLE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}&&[^\n\t]]");

  private Text() {}

  /** Replaces whatever would steer a terminal or is not allowed in XML. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text.replace("\r\n", "\n")).replaceAll("?");
  }

  public static String oneLine(String text) {
    return printable(text).replaceAll("[\n\t]", " ");
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few, and how many more there are. */
  static String some(List<String> items, int most) {
    return items.size() <= most + 1
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, most)) + " and " + (items.size() - most) + " more";
  }

  /** Joins the items after {@code lead}, and breaks lines only between them. */
  static String fill(String lead, List<String> items, String separator) {
    StringBuilder text = new StringBuilder(lead);
    for (int i = 0; i < items.size(); i++) {
      String item = items.get(i) + (i + 1 < items.size() ? separator.stripTrailing() : "");
      int used = text.length() - text.lastIndexOf("\n") - 1;
      text.append(i == 0 ? "" : used + 1 + item.length() > WIDTH ? "\n    " : " ").append(item);
    }
    return text + "\n";
  }

  static String wrap(String lead, String sentence) {
    return fill(lead, List.of(sentence.split(" ", -1)), " ");
  }
}
