package dev.switchcheck.build;

import dev.switchcheck.problem.Names;
import java.util.List;

/** An optimisation level. */
public enum Optimisation {
  O0,
  O2,
  O3_LTO;

  public static Optimisation named(String name) {
    return Names.choose("optimisation level", name.replaceFirst("^-", ""), List.of(values()));
  }

  public List<String> flags() {
    return this == O3_LTO ? List.of("-O3", "-flto") : List.of("-" + name());
  }

  @Override
  public String toString() {
    return name().replace("_LTO", "-lto");
  }
}
