package dev.switchcheck.switching.schedule;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** Reads a schedule one line at a time, in any letter case, and refuses what cannot happen. */
public final class ScheduleParser {
  static final String ALL_SIGNALS = "all";

  private static final List<String> FIRST_WORDS =
      List.of("root", "stack", "rounds", "copies", "page-size", "failing-call", "signals");
  private static final int MOST_ROUNDS = 100_000;
  private static final Map<String, Integer> ACTORS = names(Actors.LIMIT, Actors::name);
  private static final Map<String, Integer> SHARED =
      names(StackSpec.MOST_SHARED, Actors::stackName);

  private final Map<Integer, StackSpec> stacks = new HashMap<>();
  private final Set<String> given = new HashSet<>();
  private final ScheduleModel model;
  private RunConditions conditions = RunConditions.ORDINARY;
  private int stepCount;

  public ScheduleParser(Abilities abilities) {
    model =
        new ScheduleModel(abilities, coroutine -> stacks.getOrDefault(coroutine, StackSpec.USUAL));
  }

  /** Parses lines that are separated by slashes, as fixed cases are written. */
  public static Schedule parse(String text) {
    ScheduleParser parser = new ScheduleParser(Abilities.ALL);
    Stream.of(text.split("/")).forEach(parser::read);
    return parser.schedule();
  }

  public Schedule schedule() {
    if (stepCount == 0) {
      throw new Problem("the schedule has no steps");
    }
    if (conditions.lanes() > 1
        && (conditions.signals() > 0
            || model.steps().stream().anyMatch(step -> step.operation() == Operation.HAND_OVER))) {
      throw new Problem("\"copies\" goes with neither \"signals\" above 0 nor a hand-over");
    }
    return new Schedule(Map.copyOf(stacks), model.steps(), conditions);
  }

  /** Throws a {@link Problem} whose message the caller should give a file and line. */
  public ScheduleParser read(String line) {
    List<String> words = new ArrayList<>();
    Map<String, String> options = new LinkedHashMap<>();
    for (String word :
        line.strip().toLowerCase(Locale.ROOT).replaceAll("\\s*=\\s*", "=").split("\\s+", -1)) {
      String[] pair = word.split("=", 2);
      if (pair.length == 1) {
        words.add(word);
      } else if (options.put(pair[0], pair[1]) != null) {
        throw new Problem("\"" + pair[0] + "\" is given twice");
      }
    }
    String first = words.isEmpty() ? line.strip() : words.get(0);
    if (first.equals("stack")) {
      if (words.size() != 2) {
        throw new Problem("a stack line reads like: stack A size=65536 shared=S1");
      }
      readStack(lookUp("coroutine", words.get(1), ACTORS), options);
    } else if (ACTORS.containsKey(first)) {
      readStep(words, options);
    } else if (FIRST_WORDS.contains(first)) {
      readCondition(first, line.strip().replaceFirst("\\S+\\s*", ""));
    } else {
      throw new Problem(Names.unknown("word", first, FIRST_WORDS));
    }
    return this;
  }

  private void requireOnce(String what) {
    if (!given.add(what)) {
      throw new Problem("\"" + what + "\" is given twice");
    }
  }

  private void readCondition(String name, String value) {
    requireOnce(name);
    conditions =
        switch (name) {
          case "rounds" -> conditions.withRounds(number(name, value, 1, MOST_ROUNDS));
          case "copies" -> conditions.withLanes(number(name, value, 1, RunConditions.MOST_LANES));
          case "page-size" -> conditions.withPageSize(number(name, value, 4096, 65536));
          case "failing-call" -> conditions.withFailingCall(number(name, value, 1, 1000));
          default ->
              conditions.withSignals(
                  value.equalsIgnoreCase(ALL_SIGNALS)
                      ? RunConditions.EVERY_INSTRUCTION
                      : number(
                          "signals, unless \"all\",", value, 0, RunConditions.EVERY_INSTRUCTION));
        };
    if (Integer.bitCount(conditions.pageSize()) > 1) {
      throw new Problem("page-size must be a power of two");
    }
  }

  private void readStack(int coroutine, Map<String, String> options) {
    allowOnly(options, "size", "offset", "shared");
    if (stepCount > 0 || Actors.isRoot(coroutine)) {
      throw new Problem("a stack line names a coroutine, and comes before the first step");
    }
    requireOnce("stack " + Actors.name(coroutine));
    String shared = options.get("shared");
    StackSpec stack =
        new StackSpec(
            size(options.getOrDefault("size", StackSpec.USUAL.sizeWord())),
            option(options, "offset", 0, 0, 63),
            shared == null ? StackSpec.PRIVATE : lookUp("shared stack", shared, SHARED));
    if (stack.isShared()
        && stacks.values().stream()
            .anyMatch(s -> s.shared() == stack.shared() && s.size() != stack.size())) {
      throw new Problem(Actors.stackName(stack.shared()) + " was given another size above");
    }
    stacks.put(coroutine, stack);
  }

  private static long size(String text) {
    if (!text.matches("[0-9]{1,18}|size_max(-[0-9]{1,9})?")) {
      throw new Problem(
          "size must be a number of bytes, SIZE_MAX or SIZE_MAX-N, not \"%.40s\"".formatted(text));
    }
    return text.startsWith("size_max")
        ? ~NumberUtils.toLong(text.replaceFirst("size_max-?", ""))
        : Long.parseLong(text);
  }

  private void readStep(List<String> words, Map<String, String> options) {
    allowOnly(options, "frame", "depth", "fp", "in");
    int actor = lookUp("coroutine", words.get(0), ACTORS);
    if (actor != model.running()) {
      String running = Actors.title(model.running());
      throw new Problem(Actors.name(actor) + " cannot take this step: " + running + " is running");
    }
    Step step =
        bareStep(String.join(" ", words.subList(1, words.size())))
            .withFrames(
                option(options, "frame", Step.SMALLEST_FRAME, 1, StackSpec.LARGEST),
                option(options, "depth", 1, 1, 10_000))
            .withFp(option(options, "fp", 0, 0, 255))
            .withSite(
                Names.choose("place", options.getOrDefault("in", "plain"), List.of(Site.values())));
    Optional<String> objection = model.objection(step);
    if (objection.isPresent()) {
      throw new Problem("this step is not possible: " + objection.get());
    }
    if (++stepCount > Schedule.MOST_STEPS) {
      throw new Problem("a schedule has at most " + Schedule.MOST_STEPS + " steps");
    }
    model.attempt(step);
  }

  private static Step bareStep(String phrase) {
    List<Operation> written = Stream.of(Operation.values()).filter(Operation::isWritten).toList();
    for (Operation operation : written) {
      if (operation.hasTarget() && phrase.startsWith(operation.verb() + " ")) {
        return Step.of(
            operation,
            lookUp("coroutine", phrase.substring(operation.verb().length() + 1), ACTORS));
      }
      if (!operation.hasTarget() && phrase.equals(operation.verb())) {
        return Step.of(operation);
      }
    }
    throw new Problem(
        Names.unknown(
            "step",
            phrase,
            written.stream().map(o -> o.verb() + (o.hasTarget() ? " X" : "")).toList()));
  }

  private static void allowOnly(Map<String, String> options, String... allowed) {
    for (String name : options.keySet()) {
      if (!List.of(allowed).contains(name)) {
        throw new Problem(Names.unknown("option", name, List.of(allowed)));
      }
    }
  }

  private static int option(
      Map<String, String> options, String name, int usual, int least, int most) {
    return number(name, options.getOrDefault(name, String.valueOf(usual)), least, most);
  }

  private static int number(String name, String text, int least, int most) {
    long number = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : -1;
    if (number < least || number > most) {
      throw new Problem(
          "%s must be a number from %s to %s, not \"%.40s\"".formatted(name, least, most, text));
    }
    return (int) number;
  }

  private static int lookUp(String what, String name, Map<String, Integer> known) {
    Integer index = known.get(name);
    if (index == null) {
      throw new Problem(Names.unknown(what, name, known.keySet()));
    }
    return index;
  }

  private static Map<String, Integer> names(int count, IntFunction<String> name) {
    Map<String, Integer> names = new LinkedHashMap<>();
    IntStream.range(0, count).forEach(i -> names.put(name.apply(i).toLowerCase(Locale.ROOT), i));
    return Collections.unmodifiableMap(names);
  }
}
