package dev.switchcheck.subject;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One table of a manifest, whose values are read by type and refused with file and line. */
record Section(Path file, List<String> lines, TomlTable table) {
  private static final int LONGEST = 4096;
  private static final Pattern END_OF_LINE = Pattern.compile("\\s*+(#|$)");

  /** A string and the line that it stands on. */
  record Entry(String text, int line) {}

  Problem refuse(int line, String cause) {
    return new Problem(file + ":" + line + ": " + cause);
  }

  /** Gives any problem with a value its file and line. */
  <T> T parse(Entry entry, Function<String, T> parser) {
    try {
      return parser.apply(entry.text());
    } catch (Problem e) {
      throw refuse(entry.line(), e.toString());
    }
  }

  int lineOf(String key) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return position == null ? 1 : position.line();
  }

  List<String> keys() {
    return table.keySet().stream().sorted(Comparator.comparing(this::lineOf)).toList();
  }

  void allowOnly(List<String> allowed, List<String> elsewhere, String where) {
    for (String key : keys()) {
      if (!allowed.contains(key)) {
        throw refuse(
            lineOf(key),
            elsewhere.contains(key)
                ? "\"" + key + "\" belongs " + where
                : Names.unknown("key", key, allowed));
      }
    }
  }

  <T> Optional<T> value(String key, Class<T> type, String description) {
    Object value = table.get(List.of(key));
    if (value != null && !type.isInstance(value)) {
      throw refuse(lineOf(key), "\"" + key + "\" must be " + description);
    }
    return Optional.ofNullable(type.cast(value));
  }

  Optional<Section> section(String key) {
    return value(key, TomlTable.class, "a table, as in [" + key + "]")
        .map(inner -> new Section(file, lines, inner));
  }

  List<Entry> entries(String key) {
    String description = "a list of strings, as in " + key + " = [\"...\"]";
    List<Entry> entries = new ArrayList<>();
    Optional<TomlArray> array = value(key, TomlArray.class, description);
    for (int i = 0; array.isPresent() && i < array.get().size(); i++) {
      int line = lineOfValue(array.get().inputPositionOf(i));
      if (!(array.get().get(i) instanceof String text)) {
        throw refuse(line, "\"" + key + "\" must be " + description);
      }
      entries.add(usable(key, text, line));
    }
    return entries;
  }

  /** The parser counts the line breaks and comments before a list's value as part of it. */
  private int lineOfValue(TomlPosition start) {
    int line = start.line();
    for (int skipped = start.column() - 1; isBlankFrom(lines.get(line - 1), skipped); skipped = 0) {
      line++;
    }
    return line;
  }

  private static boolean isBlankFrom(String line, int column) {
    return END_OF_LINE.matcher(line).region(column, line.length()).lookingAt();
  }

  /** A program, or a list of a program and its first arguments. */
  List<String> command(String key) {
    if (table.get(List.of(key)) instanceof String program) {
      return List.of(usable(key, program, lineOf(key)).text());
    }
    return entries(key).stream().map(Entry::text).toList();
  }

  private Entry usable(String key, String text, int line) {
    if (text.isBlank() || text.contains("\0") || text.length() > LONGEST) {
      throw refuse(
          line, "\"" + key + "\" holds a string that is empty, unusable or longer than " + LONGEST);
    }
    return new Entry(text, line);
  }
}
