package dev.switchcheck.check;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;

/** All that one check in one cell has to work with; its effort has a seed of its own. */
public record Testbed(Cell cell, Builder builder, Generators generators, Effort effort) {
  public Executable build(Variant variant) {
    return builder.build(cell, variant);
  }
}
