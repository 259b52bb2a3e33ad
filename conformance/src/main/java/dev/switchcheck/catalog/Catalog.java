package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.CheckGlob;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All checks, in the order in which reports list them. */
public final class Catalog {
  public static final List<Check> ALL =
      Stream.of(
              SwitchChecks.schedule(),
              SwitchChecks.registers(),
              SwitchChecks.alignment(),
              StackChecks.stack(),
              SwitchChecks.fp(),
              StackChecks.guard(),
              StackChecks.sharedStack(),
              SwitchChecks.signal(),
              UnwindChecks.all(),
              HardeningChecks.all(),
              ThreadChecks.all(),
              RuntimeChecks.all())
          .flatMap(List::stream)
          .toList();

  public static final List<String> IDS = ALL.stream().map(Check::id).toList();

  private Catalog() {}

  public static Check named(String id) {
    return ALL.get(IDS.indexOf(Names.choose("check", id, IDS)));
  }

  /** The checks that any of the globs match; all of them if there is no glob. */
  public static List<Check> matching(List<String> patterns) {
    List<CheckGlob> globs = patterns.stream().map(CheckGlob::new).toList();
    for (CheckGlob glob : globs) {
      Optional<String> objection = glob.objection(IDS);
      if (objection.isPresent()) {
        throw new Problem(objection.get());
      }
    }
    return ALL.stream()
        .filter(
            check -> globs.isEmpty() || globs.stream().anyMatch(glob -> glob.matches(check.id())))
        .toList();
  }
}
