package dev.switchcheck.runtime.program;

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

/** Reads a program line by line, for a subject with these parts. */
public final class ProgramParser {
  private final Collection<Part> offered;
  private final List<Step> steps = new ArrayList<>();
  private int rounds = 1;

  public ProgramParser(Collection<Part> offered) {
    this.offered = offered;
  }

  public ProgramParser read(String line) {
    List<String> words = List.of(line.split("\\s+"));
    if (words.get(0).equalsIgnoreCase("rounds")) {
      rounds =
          words.size() == 2 && words.get(1).matches("[0-9]{1,9}")
              ? Integer.parseInt(words.get(1))
              : 0;
      require(
          rounds >= 1 && rounds <= Program.MOST_ROUNDS,
          "rounds takes a number from 1 to " + Program.MOST_ROUNDS);
      return this;
    }
    require(words.size() > 1, "a step is a task and what it does, as in: A yields");
    Step step = step(Slot.TASK.read(words.get(0)), words.subList(1, words.size()));
    Part part = step.verb().part();
    require(offered.contains(part), part.absence());
    step.objection().ifPresent(objection -> require(false, objection));
    require(
        steps.size() < Program.MOST_STEPS,
        "a program has at most " + Program.MOST_STEPS + " steps");
    require(
        steps.isEmpty() || Program.of(steps).comparesCalls() == (part == Part.HOOKS),
        "hooked calls and the steps of tasks do not mix in one program");
    steps.add(step);
    require(!step.spawns() || Program.of(steps).isValid(), "a task is spawned only once");
    return this;
  }

  public Program program() {
    require(!steps.isEmpty(), "there are no steps");
    Program program = new Program(List.copyOf(steps), rounds);
    require(rounds <= program.mostRounds(), "the times of all rounds add up to more than 10 years");
    return program;
  }

  private static Step step(int task, List<String> words) {
    List<String> openings =
        Stream.of(Verb.values()).map(verb -> verb.form().get(0)).distinct().toList();
    String opening = Names.choose("step", words.get(0), openings);
    List<Verb> kin =
        Stream.of(Verb.values()).filter(verb -> verb.form().get(0).equals(opening)).toList();
    Verb verb =
        kin.stream()
            .filter(candidate -> fits(candidate.form(), words))
            .min(Comparator.comparing(candidate -> candidate.slots().size()))
            .orElseThrow(
                () ->
                    new Problem(
                        "expected "
                            + kin.stream()
                                .map(ProgramParser::usage)
                                .collect(Collectors.joining(" or "))));
    List<Integer> arguments = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      if (verb.form().get(i).equals(Verb.BLANK)) {
        arguments.add(verb.slots().get(arguments.size()).read(words.get(i)));
      }
    }
    return new Step(task, verb, List.copyOf(arguments));
  }

  private static boolean fits(List<String> form, List<String> words) {
    return form.size() == words.size()
        && IntStream.range(0, form.size())
            .allMatch(
                i -> form.get(i).equals(Verb.BLANK) || form.get(i).equalsIgnoreCase(words.get(i)));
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
