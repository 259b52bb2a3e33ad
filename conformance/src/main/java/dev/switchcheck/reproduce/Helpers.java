package dev.switchcheck.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * C code that emitted programs share. It is in sections, and a program gets only those that it
 * uses.
 */
final class Helpers {
  private static final String SECTION_BREAK = "\n\n\n";
  private static final Pattern OWN_INCLUDE = Pattern.compile("(?m)^#include \"(.*)\"$");
  private static final Pattern INCLUDE_GUARD =
      Pattern.compile("(?m)^#(ifndef \\w+_H|define \\w+_H|endif)$");
  private static final Pattern NAME = Pattern.compile("(?<![.>\\w])\\w+");
  private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?\\*/");

  /**
   * A macro, a constant of an enum, a type, a function or variable at the left margin, or what a
   * header is for.
   */
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(?m)^#define (\\w+)|/\\* for (\\w+) |\\b([A-Z][A-Z_]+) = |^struct (\\w+) \\{|^(?:static|\\})(?:.*?\\})??[^=;(\\[{\\n]*?(\\w+) ?[=;(\\[]");

  private Helpers() {}

  /** The sections of these templates. */
  static String from(Map<String, Object> values, String... templates) {
    return Stream.of(templates)
        .map(name -> render(name, values))
        .collect(Collectors.joining(SECTION_BREAK, SECTION_BREAK, SECTION_BREAK));
  }

  /** The headers of an architecture's port, with a section for each paragraph. */
  static String ofPort(Architecture arch) {
    Set<String> seen = new HashSet<>();
    String headers = inlined(arch + "/arch.h", seen) + "\n" + inlined(arch + "/step.h", seen);
    return INCLUDE_GUARD.matcher(headers).replaceAll("").replaceAll("\n{2,}", SECTION_BREAK);
  }

  /** The sections that define a name which this code uses, directly or not. */
  static String usedBy(String code, String helpers) {
    List<String> sections = Stream.of(helpers.split(SECTION_BREAK)).map(String::strip).toList();
    List<String> needed = List.of();
    for (int before = -1; needed.size() > before; ) {
      before = needed.size();
      Set<String> used = names(code + "\n" + String.join("\n", needed));
      needed = sections.stream().filter(section -> definesAny(section, used)).toList();
    }
    return String.join("\n", needed);
  }

  static Set<String> names(String code) {
    return NAME.matcher(COMMENT.matcher(code).replaceAll(""))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  private static boolean definesAny(String section, Set<String> names) {
    return DEFINITION
        .matcher(section)
        .results()
        .anyMatch(
            found ->
                IntStream.rangeClosed(1, found.groupCount())
                    .mapToObj(found::group)
                    .anyMatch(names::contains));
  }

  private static String inlined(String file, Set<String> seen) {
    if (!seen.add(file)) {
      return "";
    }
    return OWN_INCLUDE
        .matcher(Architectures.nativeSource(file))
        .replaceAll(
            include ->
                Matcher.quoteReplacement(
                    inlined(
                        Path.of(file).resolveSibling(include.group(1)).normalize().toString(),
                        seen)));
  }

  static String render(String name, Map<String, Object> values) {
    try {
      return Mustache.compiler()
          .escapeHTML(false)
          .emptyStringIsFalse(true)
          .compile(
              IOUtils.resourceToString("/dev/switchcheck/reproduce/" + name + ".mustache", UTF_8))
          .execute(values)
          .strip();
    } catch (IOException e) {
      throw Problem.cannot("read the template " + name, e);
    }
  }
}
