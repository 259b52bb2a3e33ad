package dev.switchcheck.campaign;

import dev.switchcheck.problem.Names;
import java.util.List;
import java.util.Locale;

/** Where the user wants cells to run. */
public enum RunnerChoice {
  /** Here if the tools are installed, else in a container if an engine answers. */
  AUTO,
  LOCAL,
  CONTAINER;

  public static RunnerChoice named(String name) {
    return Names.choose("runner", name, List.of(values()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
