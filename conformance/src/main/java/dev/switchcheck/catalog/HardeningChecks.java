package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import java.util.List;

/** The checks of the family hardening. */
final class HardeningChecks {
  private HardeningChecks() {}

  static List<Check> all() {
    return List.of();
  }
}
