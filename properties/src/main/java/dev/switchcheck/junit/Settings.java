package dev.switchcheck.junit;

import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The options of a run, as system properties give them. An empty one counts as not given. */
record Settings(java.util.Properties properties) {
  Matrix matrix(Manifest subject) {
    return new Matrix(
        List.of(subject),
        list("arch", ""),
        list("compiler", "gcc").stream().map(Compiler::named).toList(),
        list("opt", "").stream().map(Optimisation::named).toList(),
        false);
  }

  List<Check> checks() {
    return Catalog.matching(list("checks", ""));
  }

  SearchBudget budget() {
    long tries = number("tries", SearchBudget.USUAL_TRIES);
    if (tries < 1 || tries > Integer.MAX_VALUE) {
      throw new Problem("-Dtries must be 1 or more, not " + tries);
    }
    return new SearchBudget(
        number("seed", new SecureRandom().nextInt(Integer.MAX_VALUE)),
        (int) tries,
        SearchBudget.USUAL_LENGTH);
  }

  boolean strict() {
    return Boolean.parseBoolean(text("strict", "false"));
  }

  /** Unlike on the command line, containers come first: a build should not depend on its host. */
  Runners runners(Environment environment) {
    Consumer<String> news = System.out::println;
    RunnerChoice choice = RunnerChoice.named(text("runner", "auto"));
    if (choice != RunnerChoice.LOCAL) {
      Runners containers = environment.runners(RunnerChoice.CONTAINER, news);
      Optional<String> problem = containers.engineProblem();
      if (problem.isEmpty()) {
        return containers;
      }
      if (choice == RunnerChoice.CONTAINER) {
        throw new Problem(problem.get());
      }
      news.accept("switchcheck runs on this machine, not in containers: " + problem.get());
    }
    return environment.runners(RunnerChoice.LOCAL, news);
  }

  private String text(String name, String usual) {
    String value = properties.getProperty(name, "");
    return value.isBlank() ? usual : value.strip();
  }

  private List<String> list(String name, String usual) {
    return Stream.of(text(name, usual).split(",")).filter(word -> !word.isBlank()).toList();
  }

  private long number(String name, long usual) {
    String value = text(name, String.valueOf(usual));
    try {
      return Long.parseLong(value);
    } catch (NumberFormatException e) {
      throw new Problem("-D" + name + " must be a whole number, not \"" + value + "\"", e);
    }
  }
}
