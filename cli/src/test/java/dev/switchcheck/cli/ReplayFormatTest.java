package dev.switchcheck.cli;

import static dev.switchcheck.switching.schedule.Operation.CREATE;
import static dev.switchcheck.switching.schedule.Operation.DESTROY;
import static dev.switchcheck.switching.schedule.Operation.FILL;
import static dev.switchcheck.switching.schedule.Operation.FINISH;
import static dev.switchcheck.switching.schedule.Operation.HAND_OVER;
import static dev.switchcheck.switching.schedule.Operation.OVERFLOW;
import static dev.switchcheck.switching.schedule.Operation.RESUME;
import static dev.switchcheck.switching.schedule.Operation.TRANSFER;
import static dev.switchcheck.switching.schedule.Operation.YIELD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.check.StepView;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptParser;
import dev.switchcheck.scheduler.script.Verb;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.ScheduleMix;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import dev.switchcheck.switching.schedule.ScheduleWriter;
import dev.switchcheck.switching.schedule.Site;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    StackSpec shared = StackSpec.shared(1, 131072);
    assertThat(schedule(file))
        .isEqualTo(
            new Schedule(
                Map.of(A, new StackSpec(32771, 5, StackSpec.PRIVATE), B, shared, AA, shared),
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
                new RunConditions(3, 1, 16384, 2, 17)));
  }

  @Test
  void storedThreadsOpenWhole() {
    ReplayFile file = read(STORED.resolve("threads.txt"));

    assertThat(header(file))
        .containsExactly(
            "thread.migration", "swco", "riscv64", Compiler.GCC, Optimisation.O0, false);
    assertThat(schedule(file))
        .isEqualTo(
            Schedule.of(
                    Step.of(RESUME, A),
                    Step.of(YIELD),
                    Step.of(HAND_OVER, 3),
                    Step.of(RESUME, A),
                    Step.of(HAND_OVER, Actors.ROOT))
                .under(RunConditions.ORDINARY.withSignals(RunConditions.EVERY_INSTRUCTION)));
  }

  @Test
  void whatAStoredFileLeavesOutKeepsItsDefault() {
    ReplayFile file = read(STORED.resolve("least.txt"));

    assertThat(header(file))
        .containsExactly("thread.concurrent", "", "x86_64", Compiler.GCC, Optimisation.O2, false);
    Schedule schedule = schedule(file);
    assertThat(schedule.conditions())
        .isEqualTo(new RunConditions(1, 4, 0, 0, RunConditions.UNSTEPPED));
    assertThat(schedule.steps()).containsExactly(new Step(RESUME, A, 8, 1, 0, Site.PLAIN));
    assertThat(schedule.stackOf(A)).isEqualTo(new StackSpec(65536, 0, StackSpec.PRIVATE));
  }

  @Test
  void storedRuntimeProgramsOpenWholeAndUseEveryVerb() {
    Set<Verb> used = EnumSet.noneOf(Verb.class);
    for (String name :
        List.of(
            "tasks.txt",
            "hooks.txt",
            "extremes.txt",
            "high-socket.txt",
            "surroundings.txt",
            "timed-calls.txt",
            "vfork.txt")) {
      ScriptParser parser = new ScriptParser(List.of(SchedulerFeature.values()));
      List<String> lines =
          read(STORED.resolve(name)).body().stream().map(ReplayFile.Line::text).toList();
      lines.forEach(parser::read);
      Script program = parser.script();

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
    assertThat(schedule(file)).isEqualTo(schedule(read(clean)));
  }

  @ParameterizedTest
  @EnumSource(ScheduleFeature.class)
  void randomFailuresReadBackAsWritten(ScheduleFeature feature) throws IOException {
    Random random = new Random(feature.name().hashCode());
    Iterator<Sample<Schedule>> schedules =
        new JqwikGenerator()
            .draw(
                new ScheduleMix(EnumSet.of(feature, ScheduleFeature.SHARED_STACKS), Abilities.ALL),
                SearchBudget.usual(random.nextLong()));
    Manifest subject = Environment.open().subjects().find("swco");
    for (int i = 0; i < 25; i++) {
      Schedule drawn = schedules.next().value();
      Plan plan = Plan.of(drawn.under(varied(drawn.conditions(), random)), Abilities.ALL);
      Schedule saved = plan.through(random.nextInt(plan.moves().size()));
      Cell cell =
          new Cell(
              subject,
              any(Architectures.ALL, random),
              any(List.of(Compiler.values()), random),
              any(
                  List.of(
                      Optimisation.O0, Optimisation.O2_DISTRO, Optimisation.O3_LTO.withSanitizer()),
                  random),
              random.nextBoolean());
      String check = any(Catalog.IDS, random);

      ReplayFile file =
          read(
              Files.writeString(
                  folder.resolve("saved.txt"),
                  ReplayFile.write(check, "swco", cell, "a headline", failureOf(saved))));

      assertThat(header(file))
          .containsExactly(
              check, "swco", cell.arch().name(), cell.compiler(), cell.opt(), cell.emulate());
      Schedule back = schedule(file);
      assertThat(back.withAllStacks(stack -> stack)).isEqualTo(saved.withAllStacks(stack -> stack));
    }
  }

  private static RunConditions varied(RunConditions drawn, Random random) {
    List<Integer> signals = List.of(RunConditions.UNSTEPPED, 0, 9, RunConditions.EVERY_INSTRUCTION);
    return drawn
        .withRounds(1 + random.nextInt(3))
        .withPageSize(any(List.of(0, 16384, 65536), random))
        .withFailingCall(random.nextInt(3))
        .withSignals(drawn.lanes() > 1 ? RunConditions.UNSTEPPED : any(signals, random));
  }

  private static Outcome.Counterexample failureOf(Schedule schedule) {
    List<StepView> steps =
        Plan.of(schedule, Abilities.ALL).moves().stream()
            .filter(move -> !move.implied())
            .limit(schedule.steps().size())
            .map(move -> new StepView(ScheduleWriter.line(move), "", "", Map.of()))
            .toList();
    return new Outcome.Counterexample(1, ScheduleWriter.setting(schedule), steps);
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Schedule schedule(ReplayFile file) {
    return ScheduleCheck.of(Judge.NOTHING_MORE).parse(file);
  }
}
