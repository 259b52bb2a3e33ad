package dev.switchcheck.check;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.ScheduleParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * A saved failure: a header that says where it happened, then lines that its check understands.
 *
 * @param subject a bundled name, or a manifest's path relative to this file; empty if not given
 */
public record ReplayFile(
    Path path,
    String check,
    Line subject,
    Architecture arch,
    Compiler compiler,
    Optimisation opt,
    boolean emulate,
    List<Line> body) {
  private static final int FORMAT = 1;
  private static final int MOST_TYPOS = 2;
  private static final String MAGIC = "switchcheck-replay";
  private static final List<String> KEYS =
      List.of("check", "subject", "arch", "compiler", "opt", "emulate");

  /** A line without its comment. */
  public record Line(int number, String text) {}

  public static String write(String check, String subject, Cell cell, Outcome.Broken failure) {
    List<String> lines = new ArrayList<>(List.of(MAGIC + " " + FORMAT));
    lines.add("# " + failure.message().lines().findFirst().orElse(""));
    lines.addAll(List.of("check " + check, "subject " + subject, "arch " + cell.arch()));
    lines.addAll(List.of("compiler " + cell.compiler(), "opt " + cell.opt()));
    if (cell.emulate()) {
      lines.add("emulate yes");
    }
    lines.add("");
    Outcome.Counterexample example = failure.example().orElseThrow();
    lines.addAll(example.setting());
    example.steps().forEach(step -> lines.add(step.words()));
    return String.join("\n", lines) + "\n";
  }

  public static ReplayFile read(Path path, List<String> checkIds) {
    List<Line> lines = meaningfulLines(path);
    requireFormat(path, lines.isEmpty() ? new Line(1, "") : lines.get(0));
    Map<String, Line> header = new HashMap<>();
    List<Line> body = new ArrayList<>();
    for (Line line : lines.subList(1, lines.size())) {
      String[] words = line.text().split("\\s+", 2);
      String key = words[0].toLowerCase(Locale.ROOT);
      if (!KEYS.contains(key)) {
        refuseMistypedKey(path, line, key);
        body.add(line);
      } else if (words.length < 2 || header.put(key, new Line(line.number(), words[1])) != null) {
        throw new Problem(
            path + ":" + line.number() + ": \"" + key + "\" must stand once, with a value");
      }
    }
    Header values = new Header(path, header, body);
    return new ReplayFile(
        path,
        values.get("check", null, id -> Names.choose("check", id, checkIds)),
        header.getOrDefault("subject", new Line(1, "")),
        values.get("arch", null, Architectures::named),
        values.get("compiler", "gcc", Compiler::named),
        values.get("opt", "O2", Optimisation::named),
        values.get(
            "emulate",
            "no",
            word -> Names.choose("answer", word, List.of("yes", "no")).equals("yes")),
        body);
  }

  /** The check's own parser would offer only its own words. Short words may be coroutines. */
  private static void refuseMistypedKey(Path path, Line line, String word) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    if (!word.matches("root.?|[a-z]{1,2}|[ab][a-z]{2}")
        && !line.text().matches("(?i)\\S+\\s+(resumes|creates|destroys|hands)\\s.*")
        && KEYS.stream().anyMatch(key -> distance.apply(word, key) <= MOST_TYPOS)) {
      throw new Problem(path + ":" + line.number() + ": " + Names.unknown("key", word, KEYS));
    }
  }

  private record Header(Path path, Map<String, Line> lines, List<Line> others) {
    <T> T get(String key, @Nullable String usual, Function<String, T> parse) {
      Line line = lines.get(key);
      if (line != null) {
        return at(path, line, parse);
      }
      if (usual == null) {
        int number = others.isEmpty() ? 1 : others.get(0).number();
        throw new Problem(
            path + ":" + number + ": a line that begins with \"" + key + "\" is missing");
      }
      return parse.apply(usual);
    }
  }

  private static List<Line> meaningfulLines(Path path) {
    List<String> all = TextFiles.read(path).lines().toList();
    return IntStream.range(0, all.size())
        .mapToObj(i -> new Line(i + 1, withoutComment(all.get(i).replace('\u00a0', ' ').strip())))
        .filter(line -> !line.text().isEmpty())
        .toList();
  }

  /** A subject's path may hold any character. */
  private static String withoutComment(String line) {
    return line.toLowerCase(Locale.ROOT).startsWith("subject")
        ? line
        : line.replaceFirst("\\s*#.*", "");
  }

  private static void requireFormat(Path path, Line first) {
    Matcher magic = Pattern.compile("(?i)" + MAGIC + "\\s+([0-9]+)").matcher(first.text());
    String place = path + ":" + first.number() + ": ";
    if (!magic.matches()) {
      throw new Problem(
          place + "not a replay file; one begins with \"" + MAGIC + " " + FORMAT + "\"");
    }
    if (!magic.group(1).equals(String.valueOf(FORMAT))) {
      throw new Problem(
          place
              + "this switchcheck reads format "
              + FORMAT
              + ", not "
              + magic.group(1)
              + "; upgrade it");
    }
  }

  /** Parses one line, and gives any problem its file and line. */
  public static <T> T at(Path path, Line line, Function<String, T> parse) {
    try {
      return parse.apply(line.text());
    } catch (Problem e) {
      throw new Problem(path + ":" + line.number() + ": " + e.getMessage(), e);
    }
  }

  /** The body, read as a schedule of switches. */
  public Schedule schedule(Abilities abilities) {
    ScheduleParser parser = new ScheduleParser(abilities);
    body.forEach(line -> at(path, line, parser::read));
    return at(
        path,
        new Line(body.isEmpty() ? 1 : body.get(body.size() - 1).number(), ""),
        text -> parser.schedule());
  }
}
