package dev.switchcheck.cli;

import static dev.switchcheck.schedule.Operation.CREATE;
import static dev.switchcheck.schedule.Operation.DESTROY;
import static dev.switchcheck.schedule.Operation.FILL;
import static dev.switchcheck.schedule.Operation.FINISH;
import static dev.switchcheck.schedule.Operation.HAND_OVER;
import static dev.switchcheck.schedule.Operation.OVERFLOW;
import static dev.switchcheck.schedule.Operation.RESUME;
import static dev.switchcheck.schedule.Operation.TRANSFER;
import static dev.switchcheck.schedule.Operation.YIELD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Sample;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.report.Moment;
import dev.switchcheck.run.Workshop;
import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.ProgramParser;
import dev.switchcheck.runtime.program.Verb;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Ingredient;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.ScheduleWriter;
import dev.switchcheck.schedule.Site;
import dev.switchcheck.schedule.Stack;
import dev.switchcheck.schedule.Step;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is written reads back, and what was ever written still reads. */
class ReplayFormatTest {
  private static final Path STORED =
      Invocation.CHECKOUT.resolve("cli/src/test/resources/replays/format-1");
  private static final int A = Actors.FIRST_COROUTINE;
  private static final int B = A + 1;
  private static final int AA = A + 26;

  @TempDir Path folder;

  private static ReplayFile read(Path file) {
    return ReplayFile.read(file, Catalog.IDS);
  }

  private static List<Object> header(ReplayFile file) {
    return List.of(
        file.check(),
        file.subject().text(),
        file.arch().name(),
        file.compiler(),
        file.opt(),
        file.emulate());
  }

  @Test
  void storedSwitchesOpenWhole() {
    ReplayFile file = read(STORED.resolve("switches.txt"));

    assertThat(header(file))
        .containsExactly(
            "stack.contents",
            "../my lib #1/switchcheck.toml",
            "aarch64",
            Compiler.CLANG,
            Optimisation.O3_LTO,
            true);
    Stack shared = Stack.shared(1, 131072);
    assertThat(file.schedule(Abilities.ALL))
        .isEqualTo(
            new Schedule(
                Map.of(A, new Stack(32771, 5, Stack.PRIVATE), B, shared, AA, shared),
                List.of(
                    Step.of(CREATE, AA),
                    Step.of(RESUME, A).withFrames(512, 3),
                    Step.of(RESUME, B).withFp(129).withSite(Site.CATCH),
                    Step.of(FILL),
                    Step.of(TRANSFER, AA).withSite(Site.CLEANUP),
                    Step.of(OVERFLOW),
                    Step.of(FINISH),
                    Step.of(DESTROY, AA),
                    Step.of(YIELD)),
                new Conditions(3, 1, 16384, 2, 17)));
  }

  @Test
  void storedThreadsOpenWhole() {
    ReplayFile file = read(STORED.resolve("threads.txt"));

    assertThat(header(file))
        .containsExactly(
            "thread.migration", "swco", "riscv64", Compiler.GCC, Optimisation.O0, false);
    assertThat(file.schedule(Abilities.ALL))
        .isEqualTo(
            Schedule.of(
                    Step.of(RESUME, A),
                    Step.of(YIELD),
                    Step.of(HAND_OVER, 3),
                    Step.of(RESUME, A),
                    Step.of(HAND_OVER, Actors.ROOT))
                .under(Conditions.ORDINARY.withSignals(Conditions.EVERY_INSTRUCTION)));
  }

  @Test
  void whatAStoredFileLeavesOutKeepsItsDefault() {
    ReplayFile file = read(STORED.resolve("least.txt"));

    assertThat(header(file))
        .containsExactly("thread.concurrent", "", "x86_64", Compiler.GCC, Optimisation.O2, false);
    Schedule schedule = file.schedule(Abilities.ALL);
    assertThat(schedule.conditions()).isEqualTo(new Conditions(1, 4, 0, 0, Conditions.UNSTEPPED));
    assertThat(schedule.steps()).containsExactly(new Step(RESUME, A, 8, 1, 0, Site.PLAIN));
    assertThat(schedule.stackOf(A)).isEqualTo(new Stack(65536, 0, Stack.PRIVATE));
  }

  @Test
  void storedRuntimeProgramsOpenWholeAndUseEveryVerb() {
    Set<Verb> used = EnumSet.noneOf(Verb.class);
    for (String name : List.of("tasks.txt", "hooks.txt")) {
      ProgramParser parser = new ProgramParser(List.of(Part.values()));
      List<String> lines =
          read(STORED.resolve(name)).body().stream().map(ReplayFile.Line::text).toList();
      lines.forEach(parser::read);
      Program program = parser.program();

      Stream<String> rounds =
          program.rounds() > 1 ? Stream.of("rounds " + program.rounds()) : Stream.empty();
      assertThat(Stream.concat(rounds, program.steps().stream().map(String::valueOf)))
          .isEqualTo(lines);
      program.steps().forEach(step -> used.add(step.verb()));
    }
    assertThat(used).containsExactly(Verb.values());
  }

  @Test
  void aFileAsEditorsSaveItMeansTheSame() throws IOException {
    Path clean = STORED.resolve("threads.txt");
    String untidy =
        Files.readString(clean)
            .toUpperCase(Locale.ROOT)
            .replace("SWCO", "swco")
            .replace(" ", " \t\u00a0")
            .replace("\n", " \r\n\r\n  ")
            .replace("YIELDS", "YIELDS Depth = 1 # déjà vu");
    ReplayFile file = read(Files.writeString(folder.resolve("é é.txt"), "\uFEFF" + untidy));

    assertThat(header(file)).isEqualTo(header(read(clean)));
    assertThat(file.schedule(Abilities.ALL)).isEqualTo(read(clean).schedule(Abilities.ALL));
  }

  @ParameterizedTest
  @EnumSource(Ingredient.class)
  void randomFailuresReadBackAsWritten(Ingredient ingredient) throws IOException {
    Random random = new Random(ingredient.name().hashCode());
    Iterator<Sample<Schedule>> schedules =
        new JqwikGenerators()
            .schedules(
                EnumSet.of(ingredient, Ingredient.SHARED_STACKS),
                Abilities.ALL,
                40,
                random.nextLong());
    Manifest subject = Workshop.open().subjects().find("swco");
    for (int i = 0; i < 25; i++) {
      Schedule drawn = schedules.next().value();
      Plan plan = Plan.of(drawn.under(varied(drawn.conditions(), random)), Abilities.ALL);
      Schedule saved = plan.through(random.nextInt(plan.moves().size()));
      Cell cell =
          new Cell(
              subject,
              any(Architectures.ALL, random),
              any(List.of(Compiler.values()), random),
              any(List.of(Optimisation.values()), random),
              random.nextBoolean());
      String check = any(Catalog.IDS, random);

      ReplayFile file =
          read(
              Files.writeString(
                  folder.resolve("saved.txt"),
                  ReplayFile.write(check, "swco", cell, failureOf(saved))));

      assertThat(header(file))
          .containsExactly(
              check, "swco", cell.arch().name(), cell.compiler(), cell.opt(), cell.emulate());
      Schedule back = file.schedule(Abilities.ALL);
      assertThat(back.withAllStacks(stack -> stack)).isEqualTo(saved.withAllStacks(stack -> stack));
    }
  }

  private static Conditions varied(Conditions drawn, Random random) {
    List<Integer> signals = List.of(Conditions.UNSTEPPED, 0, 9, Conditions.EVERY_INSTRUCTION);
    return drawn
        .withRounds(1 + random.nextInt(3))
        .withPageSize(any(List.of(0, 16384, 65536), random))
        .withFailingCall(random.nextInt(3))
        .withSignals(drawn.lanes() > 1 ? Conditions.UNSTEPPED : any(signals, random));
  }

  private static Outcome.Broken failureOf(Schedule schedule) {
    List<Moment> steps =
        Plan.of(schedule, Abilities.ALL).moves().stream()
            .filter(move -> !move.implied())
            .limit(schedule.steps().size())
            .map(move -> new Moment(ScheduleWriter.line(move), "", "", Map.of()))
            .toList();
    return new Outcome.Broken(
        1,
        "a headline\nand a detail",
        0,
        Optional.of(new Outcome.Counterexample(1, ScheduleWriter.setting(schedule), steps)));
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
