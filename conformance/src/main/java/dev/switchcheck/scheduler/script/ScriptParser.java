package dev.switchcheck.scheduler.script;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** Reads a script line by line, for a subject with these features. */
public final class ScriptParser {
  private final Collection<SchedulerFeature> offered;
  private final List<ScriptStep> steps = new ArrayList<>();
  private int rounds = 1;

  public ScriptParser(Collection<SchedulerFeature> offered) {
    this.offered = offered;
  }

  public ScriptParser read(String line) {
    List<String> words = List.of(line.split("\\s+"));
    if (words.get(0).equalsIgnoreCase("rounds")) {
      rounds = words.size() == 2 ? NumberUtils.toInt(words.get(1)) : 0;
      require(
          rounds >= 1 && rounds <= Script.MOST_ROUNDS,
          "rounds takes a number from 1 to " + Script.MOST_ROUNDS);
      return this;
    }
    require(words.size() > 1, "a step is a task and what it does, as in: A yields");
    ScriptStep step = step(Slot.TASK.read(words.get(0)), words.subList(1, words.size()));
    SchedulerFeature feature = step.verb().feature();
    require(offered.contains(feature), feature.absence());
    step.objection().ifPresent(objection -> require(false, objection));
    require(
        steps.size() < Script.MOST_STEPS, "a script has at most " + Script.MOST_STEPS + " steps");
    require(
        steps.isEmpty() || Script.of(steps).comparesCalls() == (feature == SchedulerFeature.HOOKS),
        "hooked calls and the steps of tasks do not mix in one script");
    steps.add(step);
    require(!step.spawns() || Script.of(steps).isValid(), "a task is spawned only once");
    return this;
  }

  public Script script() {
    require(!steps.isEmpty(), "there are no steps");
    Script script = new Script(List.copyOf(steps), rounds);
    require(rounds <= script.mostRounds(), "the times of all rounds add up to more than 10 years");
    return script;
  }

  private static ScriptStep step(int task, List<String> words) {
    List<String> openings =
        Stream.of(Verb.values()).map(verb -> verb.form().get(0)).distinct().toList();
    String opening = Names.choose("step", words.get(0), openings);
    List<Verb> candidates =
        Stream.of(Verb.values()).filter(verb -> verb.form().get(0).equals(opening)).toList();
    Verb verb =
        candidates.stream()
            .filter(candidate -> fits(candidate.form(), words))
            .min(Comparator.comparing(candidate -> candidate.slots().size()))
            .orElseThrow(() -> expected(candidates));
    List<Integer> arguments = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      if (verb.form().get(i).equals(Verb.BLANK)) {
        arguments.add(verb.slots().get(arguments.size()).read(words.get(i)));
      }
    }
    return new ScriptStep(task, verb, List.copyOf(arguments));
  }

  private static boolean fits(List<String> form, List<String> words) {
    return form.size() == words.size()
        && IntStream.range(0, form.size())
            .allMatch(
                i -> form.get(i).equals(Verb.BLANK) || form.get(i).equalsIgnoreCase(words.get(i)));
  }

  private static Problem expected(List<Verb> verbs) {
    return new Problem(
        "expected " + String.join(" or ", verbs.stream().map(ScriptParser::usage).toList()));
  }

  private static String usage(Verb verb) {
    Iterator<Slot> slots = verb.slots().iterator();
    return verb.form().stream()
        .map(word -> word.equals(Verb.BLANK) ? slots.next().name() : word)
        .collect(Collectors.joining(" ", "\"", "\""));
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new Problem(complaint);
    }
  }
}
