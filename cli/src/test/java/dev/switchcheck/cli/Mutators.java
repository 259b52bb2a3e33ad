package dev.switchcheck.cli;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists the ways to break a C or assembly file. They work on text; the compiler rejects nonsense.
 */
final class Mutators {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile("(?s)/\\*.*?\\*/|//[^\n]*|\"[^\"\n]*\"");
  private static final Pattern FUNCTION =
      Pattern.compile("^(?:\\.macro (\\w+)|([a-z]\\w*):|\\w[^(=]*?(\\w+)\\()");
  private static final String NUMBER = "(?<![\\w.])(0x\\p{XDigit}+|\\d+)(?![\\w:])";
  private static final String OPERAND = "[&*]?\\w+(?:(?:->|\\.)\\w+)*";
  private static final String ASM_OPERAND = "(?:[^,\\s(\\[]|\\([^)]*\\)|\\[[^]]*])+";

  private static final Pattern C_CODE = Pattern.compile("^(?: +\\S|enum |#define \\w+ )");
  private static final Pattern C_STATEMENT =
      Pattern.compile(" +(?!(?!return )\\w+ [\\w *]*\\w+(?:\\[.*])?(?: =|;))\\S.*;\\s*");
  private static final Pattern ASM_CODE =
      Pattern.compile(
          "^(?: +(?:[^.\\s]|\\.(?:cfi_(?!startproc|endproc)|inst|irp|word|long|quad|section))|#define )");

  private static final List<Rule> C_RULES =
      Stream.of(
              Stream.of(
                  new Rule(
                      "(?<=\\b(?:if|while) \\().*(?=\\) \\{)",
                      "negate",
                      m -> "!(" + m.group() + ")"),
                  new Rule("(?<=\\bif \\().*(?=\\) \\{)", "never", m -> "0"),
                  new Rule(NUMBER, "", m -> plus(m.group(), 1)),
                  new Rule("(?<![\\w.])(?:[2-9]|[1-9]\\d+)\\b", "", m -> "0"),
                  swap(
                      "(?<=[(=,?] ?|return )(%s)( (?:[-/%%<>]|<<|>>|<=|>=) )(%s)(?=[);,]| [&|?:])"),
                  swap("(?<=\\(|, )(%s)(, )(%s)(?=[,)])"),
                  swap("(?<=\\? )(%s)( : )(%s)(?=[;,)])")),
              opposites(
                  "(?<= )%s(?= |$)",
                  "== !=", "< <=", "> >=", "&& ||", "+ -", "+= -=", "| &", "|= &="),
              opposites("%s", "++ --"),
              opposites("\\b%s\\b", "true false"))
          .flatMap(rules -> rules)
          .toList();

  private static final List<Rule> ASM_RULES =
      Stream.concat(
              Stream.of(
                  new Rule(
                      NUMBER, "", m -> plus(m.group(), m.group().matches("[1-7]|0x.*") ? 1 : 8)),
                  new Rule(
                      "(?<=^ {1,8}[\\w.\\\\]{1,20} )(%s)(, ?)(%s)"
                          .formatted(ASM_OPERAND, ASM_OPERAND),
                      "swap",
                      Mutators::swapped)),
              opposites(
                  "(?<=^ {1,8})%s(?= )",
                  "je jne",
                  "jz jnz",
                  "beq bne",
                  "beqz bnez",
                  "b.eq b.ne",
                  "b.hs b.lo",
                  "cbz cbnz",
                  "add sub"))
          .toList();

  /** Replaces one match. Without a name, the mutation is called by the old and the new text. */
  private record Rule(Pattern pattern, String name, Function<MatchResult, String> change) {
    Rule(String pattern, String name, Function<MatchResult, String> change) {
      this(Pattern.compile(pattern), name, change);
    }
  }

  private Mutators() {}

  static List<Mutant> of(String file, String source) {
    boolean assembly = file.endsWith(".S");
    List<String> lines = source.lines().toList();
    List<String> code =
        COMMENT_OR_STRING
            .matcher(source)
            .replaceAll(m -> m.group().replaceAll(".", " "))
            .lines()
            .toList();
    List<Mutant> mutants = new ArrayList<>();
    Map<String, Integer> seen = new HashMap<>();
    String function = "top";
    String previous = "";
    for (int i = 0; i < code.size(); i++) {
      String line = code.get(i).stripTrailing();
      Matcher start = FUNCTION.matcher(line);
      if (start.find()) {
        function = start.group(start.group(1) != null ? 1 : start.group(2) != null ? 2 : 3);
      }
      if ((assembly ? ASM_CODE : C_CODE).matcher(line).find()) {
        String place = numbered(function + ": " + line.strip().replaceAll("\\s+", " "), seen);
        boolean whole =
            assembly
                ? !line.startsWith("#")
                : previous.matches(".*[;{}:]") && C_STATEMENT.matcher(line).matches();
        if (whole) {
          mutants.add(new Mutant(file, i, place, "drop", assembly ? "" : ";"));
        }
        for (Rule rule : assembly ? ASM_RULES : C_RULES) {
          mutants.addAll(apply(rule, line, new Mutant(file, i, place, "", lines.get(i))));
        }
      }
      previous = line.isEmpty() ? previous : line;
    }
    return mutants;
  }

  /** Matches in the line without its comments and strings, and changes the real one. */
  private static List<Mutant> apply(Rule rule, String code, Mutant unchanged) {
    List<Mutant> mutants = new ArrayList<>();
    Map<String, Integer> seen = new HashMap<>();
    for (MatchResult match : rule.pattern().matcher(code).results().toList()) {
      String changed = rule.change().apply(match);
      String name = rule.name().isEmpty() ? match.group() + " to " + changed : rule.name();
      String words = rule.name().equals("swap") ? "swap " + match.group() : name;
      String line = unchanged.replacement();
      mutants.add(
          new Mutant(
              unchanged.file(),
              unchanged.line(),
              unchanged.place(),
              numbered(words, seen),
              line.substring(0, match.start()) + changed + line.substring(match.end())));
    }
    return mutants;
  }

  private static String numbered(String text, Map<String, Integer> seen) {
    int count = seen.merge(text, 1, Integer::sum);
    return count == 1 ? text : text + " (" + count + ")";
  }

  private static Rule swap(String pattern) {
    return new Rule(pattern.formatted(OPERAND, OPERAND), "swap", Mutators::swapped);
  }

  private static String swapped(MatchResult match) {
    return match.group(3) + match.group(2) + match.group(1);
  }

  /** Each pair is two words, and each word turns into the other. */
  private static Stream<Rule> opposites(String context, String... pairs) {
    return Stream.of(pairs)
        .map(pair -> pair.split(" "))
        .flatMap(
            words ->
                Stream.of(0, 1)
                    .map(
                        i ->
                            new Rule(
                                context.formatted(Pattern.quote(words[i])),
                                "",
                                m -> words[1 - i])));
  }

  private static String plus(String number, int step) {
    boolean hex = number.startsWith("0x");
    BigInteger sum =
        new BigInteger(number.substring(hex ? 2 : 0), hex ? 16 : 10).add(BigInteger.valueOf(step));
    return hex ? "0x" + sum.toString(16) : sum.toString();
  }
}
