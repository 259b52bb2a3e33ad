package dev.switchcheck.check;

import dev.switchcheck.build.Cell;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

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

  private static final Map<String, String> DEFAULTS =
      Map.of("compiler", "gcc", "opt", "O2", "emulate", "no");
  private static final List<String> ANSWERS = List.of("yes", "no");

  /** A line without its comment. */
  public record Line(int number, String text) {}

  public static String write(
      String check, String subject, Cell cell, String headline, Outcome.Counterexample example) {
    List<String> lines = new ArrayList<>(List.of(MAGIC + " " + FORMAT));
    lines.add("# " + headline);
    lines.addAll(List.of("check " + check, "subject " + subject, "arch " + cell.arch()));
    lines.addAll(List.of("compiler " + cell.compiler(), "opt " + cell.opt()));
    if (cell.emulate()) {
      lines.add("emulate yes");
    }
    lines.add("");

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
    for (String key : List.of("check", "arch")) {
      if (!header.containsKey(key)) {
        int number = body.isEmpty() ? 1 : body.get(0).number();
        throw new Problem(
            path + ":" + number + ": a line that begins with \"" + key + "\" is missing");
      }
    }
    Function<String, Line> value =
        key -> header.getOrDefault(key, new Line(1, DEFAULTS.getOrDefault(key, "")));
    return new ReplayFile(
        path,
        at(path, value.apply("check"), id -> Names.choose("check", id, checkIds)),
        value.apply("subject"),
        at(path, value.apply("arch"), Architectures::named),
        at(path, value.apply("compiler"), Compiler::named),
        at(path, value.apply("opt"), Optimisation::named),
        at(path, value.apply("emulate"), word -> Names.choose("answer", word, ANSWERS))
            .equals("yes"),
        body);
  }

  /** The check's parser would not suggest a key. A short word is left to it: it may be a name. */
  private static void refuseMistypedKey(Path path, Line line, String word) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    if (!word.matches("root.?|[a-z]{1,2}|[ab][a-z]{2}")
        && !line.text().matches("(?i)\\S+\\s+(resumes|creates|destroys|hands)\\s.*")
        && KEYS.stream().anyMatch(key -> distance.apply(word, key) <= MOST_TYPOS)) {
      throw new Problem(path + ":" + line.number() + ": " + Names.unknown("key", word, KEYS));
    }
  }

  private static List<Line> meaningfulLines(Path path) {
    List<String> all = TextFiles.read(path).lines().toList();
    return IntStream.range(0, all.size())
        .mapToObj(i -> new Line(i + 1, withoutComment(all.get(i).replace('\u00a0', ' ').strip())))
        .filter(line -> !line.text().isEmpty())
        .toList();
  }

  /** Also leaves one space between words. A subject's path stays whole: it may hold anything. */
  private static String withoutComment(String line) {
    return line.toLowerCase(Locale.ROOT).startsWith("subject")
        ? line
        : StringUtils.normalizeSpace(StringUtils.substringBefore(line, "#"));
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
          "%sthis switchcheck reads format %s, not %.20s; upgrade it"
              .formatted(place, FORMAT, magic.group(1)));
    }
  }

  /** Parses one line, and gives any problem its file and line. */
  private static <T> T at(Path path, Line line, Function<String, T> parse) {
    try {
      return parse.apply(line.text());
    } catch (Problem e) {
      throw new Problem(path + ":" + line.number() + ": " + e.getMessage(), e);
    }
  }

  /** Gives each line of the body to {@code reader}, then asks for the result. */
  public <T> T parseBody(Function<String, ?> reader, Supplier<T> result) {
    body.forEach(line -> at(path, line, reader));
    int last = body.isEmpty() ? 1 : body.get(body.size() - 1).number();
    return at(path, new Line(last, ""), text -> result.get());
  }
}
