package dev.switchcheck.target;

import dev.switchcheck.problem.Names;
import java.util.List;
import java.util.Locale;

/** A family of compilers. */
public enum Compiler {
  GCC,
  CLANG;

  public static Compiler named(String name) {
    return Names.choose("compiler", name, List.of(values()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
