package dev.switchcheck.runtime;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.Effort;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Testbed;
import dev.switchcheck.runtime.Session.Attempt;
import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.ProgramParser;
import dev.switchcheck.runtime.program.Theme;
import dev.switchcheck.supervisor.Supervisor;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A check that runs fixed programs and then random ones, and holds each to the whole model.
 *
 * @param theme absent if the cases are all
 * @param cases each is steps with a slash between them; left out if the subject lacks a part for it
 * @param hooks the libc functions that it is about, of which the subject must replace some
 */
public record Programs(Part needed, Optional<Theme> theme, List<String> cases, List<String> hooks)
    implements Procedure {
  /** A leak must not pile up until it fails a check that is about something else. */
  private static final int PROGRAMS_PER_PROCESS = 500;

  public static Programs of(Part needed, Theme theme, String... cases) {
    return new Programs(needed, Optional.of(theme), List.of(cases), List.of());
  }

  public static Programs onHook(String function, List<String> cases) {
    return new Programs(Part.HOOKS, Optional.empty(), cases, List.of(function));
  }

  public static Programs onAllHooks() {
    return new Programs(Part.HOOKS, Optional.of(Theme.HOOKS), List.of(), Session.LIBC_CALLS);
  }

  @Override
  public Outcome run(Testbed testbed) {
    return withSession(testbed, session -> search(session, testbed));
  }

  @Override
  public Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    return withSession(
        testbed,
        session -> {
          Inquiry inquiry = new Inquiry(session);
          Program program = read(file, session.parts());
          Attempt attempt = inquiry.afresh(program);
          int seen =
              attempt.finding().map(Judge.Finding::seen).orElse(attempt.trace().events().size());
          new Timeline(attempt.trace()).lines(seen).forEach(trace);
          return attempt.failed()
              ? inquiry.explain(attempt, 1, program.steps().size())
              : new Outcome.Held(1, "");
        });
  }

  private static Program read(ReplayFile file, Set<Part> parts) {
    ProgramParser parser = new ProgramParser(parts);
    file.body().forEach(line -> ReplayFile.at(file.path(), line, parser::read));
    return ReplayFile.at(file.path(), new ReplayFile.Line(1, ""), text -> parser.program());
  }

  private Outcome withSession(Testbed testbed, Function<Session, Outcome> work) {
    Cell cell = testbed.cell();
    if (cell.port().runtimeSources().isEmpty() && !definesRuntime(testbed)) {
      return new Outcome.Unsupported(Part.TASKS.absence());
    }
    Cell whole =
        new Cell(
            cell.subject().withRuntimeSources(),
            cell.arch(),
            cell.compiler(),
            cell.opt(),
            cell.emulate());
    try (Session session = new Session(testbed.builder().build(whole, Variant.RUNTIME))) {
      if (!session.parts().contains(needed)) {
        return new Outcome.Unsupported(needed.absence());
      }
      Optional<String> obstacle = session.probe();
      if (obstacle.isPresent()) {
        return new Outcome.Skipped(obstacle.get());
      }
      if (!hooks.isEmpty() && hooks.stream().noneMatch(session.hooked()::contains)) {
        return new Outcome.Unsupported(
            "the library does not replace libc's " + String.join(", ", hooks));
      }
      return work.apply(session);
    }
  }

  /** The other families' agent can tell, which spares most subjects a second build. */
  private static boolean definesRuntime(Testbed testbed) {
    try (Agent agent = new Agent(testbed.build(Variant.PLAIN), Set.of())) {
      return agent.adapter().hasRuntime();
    }
  }

  private Outcome search(Session session, Testbed testbed) {
    Set<Part> parts = session.parts();
    Effort effort = testbed.effort();
    Stream<Program> fixed =
        cases.stream().map(Program::parse).filter(program -> program.needsOnly(parts));
    Stream<Program> random =
        theme
            .map(
                about ->
                    testbed.generators().programs(about, parts, effort.length(), effort.seed()))
            .map(source -> Stream.generate(() -> source.next().value()).limit(effort.tries()))
            .orElseGet(Stream::empty);
    int tries = 0;
    int earlier = 0;
    Duration age = Duration.ZERO;
    for (Iterator<Program> programs = Stream.concat(fixed, random).iterator();
        programs.hasNext();
        earlier++) {
      Program program = programs.next();
      tries++;
      age = age.plus(program.span());
      if (earlier == PROGRAMS_PER_PROCESS || age.compareTo(Program.LIFETIME) > 0) {
        earlier = 0;
        age = program.span();
      }
      Attempt attempt = session.attempt(program, earlier == 0, Supervisor.PATIENCE);
      if (attempt.failed()) {
        return new Inquiry(session).report(attempt, tries, earlier);
      }
    }
    List<String> plain = hooks.stream().filter(name -> !session.hooked().contains(name)).toList();
    return new Outcome.Held(
        tries, plain.isEmpty() ? "" : "not hooked: " + String.join(", ", plain));
  }
}
