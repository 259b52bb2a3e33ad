package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import java.util.List;

/** The checks of the family runtime. */
final class RuntimeChecks {
  private RuntimeChecks() {}

  static List<Check> all() {
    return List.of();
  }
}
