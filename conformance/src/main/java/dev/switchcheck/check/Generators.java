package dev.switchcheck.check;

import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Theme;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Schedule;
import java.util.Iterator;
import java.util.Set;

/** Where random inputs come from. The same arguments give the same endless sequence. */
public interface Generators {
  /** Schedules of up to about {@code length} steps, and now and then a much busier one. */
  Iterator<Sample<Schedule>> schedules(
      Set<Ingredient> mix, Abilities abilities, int length, long seed);

  /** Programs for a runtime with these parts, of up to about half of {@code length} steps. */
  Iterator<Sample<Program>> programs(Theme theme, Set<Part> parts, int length, long seed);
}
