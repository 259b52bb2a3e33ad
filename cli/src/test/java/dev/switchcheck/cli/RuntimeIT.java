package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.scheduler.ScriptMix;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.scheduler.script.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runtime family as its users meet it: verdicts, replay files and refusals. */
class RuntimeIT {
  @TempDir Path folder;

  @Test
  void theLibcoAdapterPasses() throws IOException {
    assertThat(check("libco-api", "runtime.*", "--tries", 50))
        .allMatch(result -> result.status() == Status.PASS);
  }

  @Test
  void stateThreadsDeviatesWithAndWithoutTheHarness() throws IOException {
    assumeTrue(Tinyco.HOST.equals("x86_64"), "the manifest lists no other architecture");
    List<Result> results = check("state-threads", "runtime.*,schedule.*,guard.*", "--tries", 100);
    assertThat(having(Status.FAIL, results))
        .containsExactly("runtime.wall-clock", "runtime.busy", "runtime.close");
    assertThat(having(Status.PASS, results)).hasSize(14).allMatch(id -> id.startsWith("runtime."));
    assertThat(having(Status.UNSUPPORTED, results))
        .contains("schedule.order", "guard.private", "runtime.hooks", "runtime.shared-stacks");

    for (String program : List.of("st_wall_clock.c", "st_busy.c", "st_close.c")) {
      Path source = Invocation.CHECKOUT.resolve("docs/findings").resolve(program);
      String command =
          "gcc -Wall -Wextra -Werror %s -l:libst.a -o %s && %<s"
              .formatted(Shell.quote(source), Shell.quote(folder.resolve("a.out")));
      Completed run = new LocalRunner().run(command, Duration.ofMinutes(1));
      assertThat(run.output()).as(program).contains("FOUND: ");
    }
  }

  @Test
  void aFailureRepeatsAndReplays() throws IOException {
    Path faulty = SmallRuntime.with("signal_wakes_all");
    Result result = check(faulty, "runtime.conditions").get(0);
    assertThat(check(faulty, "runtime.conditions").get(0)).isEqualTo(result);
    Path file = folder.resolve("out/" + result.replay());

    Invocation replay = Invocation.of("replay", file, "--trace");
    assertThat(replay.status()).isOne();
    assertThat(replay.out()).contains("0ms  A starts", "signals C1", "spurious wake-up");
    assertThat(Invocation.of("replay", file, SmallRuntime.with("none")).status()).isZero();
    Invocation debugger = Invocation.of("replay", file, "--gdb");
    assertThat(debugger.status()).isEqualTo(2);
    assertThat(debugger.err()).contains("runtime.conditions runs no schedule of switches");
  }

  @Test
  void aHandWrittenProgramRuns() throws IOException {
    String steps = "rounds 2\r\n\r\n  a  SLEEPS 3600000MS # an hour\r\nb waits on c1 for EVER";
    Invocation replay = replay("none", steps);
    assertThat(replay.out()).contains("3600000ms  A goes on", "no longer happens");
    assertThat(replay("long_timeout_cut", steps).status()).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A sleep 5ms                   | :4: unknown step "sleep"; did you mean "sleeps"?
          A sleeps 5                    | :4: "5" is not from 0ms to 2147483647ms
          A sleeps 99999999999999999999ms | is not from 0ms
          A waits on C1                 | :4: expected "waits on COND for TIMEOUT"
          A reads P1w 1B                | :4: P1w is the wrong end of its pipe
          Q yields                      | :4: unknown task "Q"
          A                             | :4: a step is a task and what it does
          B spawns A                    | :4: a task spawns only tasks that come later
          A spawns C;B spawns C         | :5: a task is spawned only once
          A yields;A calls usleep 1ms   | :5: hooked calls and the steps of tasks do not mix
          rounds 0                      | :4: rounds takes a number from 1 to 10000
          rounds 999;A sleeps 2000000000ms | add up to more than 10 years
          rounds 2                      | there are no steps
          """)
  void aBadLineIsNamed(String steps, String complaint) throws IOException {
    Invocation replay = replay("none", steps.replace(';', '\n'));
    assertThat(replay.status()).isEqualTo(2);
    assertThat(replay.err()).contains(complaint);
  }

  @Test
  void timeThatCannotBeVirtualIsSkipped() throws IOException {
    Result result = check(SmallRuntime.with("clock_by_system_call"), "runtime.timeouts").get(0);
    assertThat(result.status()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).contains("cannot be made virtual");
  }

  @Test
  void aCachedClockRaisesNoAlarmAndHidesNoFault() throws IOException {
    List<Result> legal =
        check(SmallRuntime.with("clock_is_cached"), "runtime.timeouts,runtime.busy");
    assertThat(legal)
        .allMatch(result -> result.status() == Status.PASS)
        .anyMatch(
            result ->
                result.message().contains("rereads the clock only when real time has passed"));

    Result faulty =
        check(SmallRuntime.with("long_timeout_cut", "-DCLOCK_CACHE_US=500"), "runtime.timeouts")
            .get(0);
    assertThat(faulty.status()).isEqualTo(Status.FAIL);
    assertThat(faulty.message()).contains("early wake-up");
  }

  @Test
  void oneHangHasOneVerdict() throws IOException {
    List<Result> results =
        check(
            SmallRuntime.with("sleep_hangs"),
            "runtime.tasks,runtime.timeouts,runtime.conditions,runtime.poll");
    assertThat(having(Status.FAIL, results)).containsExactly("runtime.tasks");
    assertThat(results)
        .filteredOn(result -> result.status() != Status.FAIL)
        .hasSize(3)
        .allMatch(
            result ->
                result.status() == Status.SKIPPED
                    && result.message().contains("the fault that runtime.tasks reports"));
  }

  @Test
  void aPassNamesTheMissingPartsOfTheAdapter() throws IOException {
    assumeTrue(Tinyco.HOST.equals("x86_64"), "the manifest lists no other architecture");
    assertThat(check("state-threads", "runtime.extremes").get(0).message())
        .contains("left out shared stacks: the adapter has no sc_spawn_shared");
  }

  @Test
  void callsThatAreNotHookedAreNoPass() throws IOException {
    assertThat(check(SmallRuntime.with("none"), "runtime.hooks", "--tries", 5).get(0).message())
        .startsWith("not hooked: read, readv, recvfrom");
    Files.writeString(folder.resolve("a.c"), "void sc_enable_hooks(void) {}\n");
    Files.writeString(
        folder.resolve("switchcheck.toml"),
        "name = 'bare'\nsources = ['a.c', '%s/scheduler.c', '%<s/io.c']\n"
            .formatted(SmallRuntime.SOURCES));
    assertThat(check(folder, "runtime.hooks,runtime.connect"))
        .allMatch(result -> result.status() == Status.UNSUPPORTED);
  }

  @Test
  void aSubjectWithNoRuntimeIsUnsupported() throws IOException {
    assertThat(check("ucontext", "runtime.*"))
        .allMatch(result -> result.status() == Status.UNSUPPORTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "void sc_sleep(int ms) {} | lacks sc_run and sc_task_yield",
        "void sc_run(void) {} void sc_task_yield(void) {} void sc_sleep(int ms) {} void sc_cond_signal(void *c) {} | lacks sc_cond_create and sc_cond_destroy and sc_cond_wait and sc_cond_broadcast"
      })
  void aMissingFunctionIsNamed(String functions, String complaint) throws IOException {
    Files.writeString(folder.resolve("switchcheck.toml"), "name = 'part'\nsources = ['a.c']\n");
    Files.writeString(
        folder.resolve("a.c"),
        "#include <switchcheck.h>\nint sc_spawn(sc_entry e, void *a) { return 0; }\n" + functions);
    Result result = check(folder, "runtime.tasks").get(0);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains(complaint);
  }

  @Test
  void generatedProgramsUseEveryVerbAndSurviveBeingWritten() {
    Set<Verb> used = EnumSet.noneOf(Verb.class);
    for (Theme theme : Stream.of(Theme.values()).filter(Theme::hasRandomScripts).toList()) {
      Iterator<Sample<Script>> programs =
          new JqwikGenerator()
              .draw(
                  new ScriptMix(theme, EnumSet.allOf(SchedulerFeature.class)),
                  SearchBudget.usual(1));
      for (int i = 0; i < 100; i++) {
        Script program = programs.next().value();
        program.steps().forEach(step -> used.add(step.verb()));
        String text =
            program.steps().stream().map(ScriptStep::toString).collect(Collectors.joining("/"));
        assertThat(Script.parse(text)).isEqualTo(program);
      }
    }
    assertThat(EnumSet.complementOf(EnumSet.copyOf(used)))
        .as("the verbs of fixed cases alone")
        .containsExactly(
            Verb.CROWD,
            Verb.EMPTY_RUN,
            Verb.NEW_THREAD,
            Verb.SPAWN_LACKING,
            Verb.POLL_LACKING,
            Verb.FORK_HEIR,
            Verb.FORK_SLEEPER,
            Verb.POLL_FILLERS,
            Verb.POLL_MANY,
            Verb.VFORK_CLOSE,
            Verb.OPEN_AT,
            Verb.CALL_SOCKET_AT,
            Verb.CALL_SELECT,
            Verb.CALL_NANOSLEEP);
  }

  private List<Result> check(Object subject, String checks, Object... more) throws IOException {
    Path out = folder.resolve("out");
    List<Object> args =
        new ArrayList<>(List.of("check", subject, "--checks", checks, "--out", out));
    args.addAll(List.of("--arch", Tinyco.HOST, "--runner", "local", "--seed", 1));
    args.addAll(List.of(more));
    Invocation.of(args.toArray());
    List<Result> results = Invocation.results(out);
    assertThat(results).isNotEmpty();
    return results;
  }

  private Invocation replay(String trait, String steps) throws IOException {
    String header = "switchcheck-replay 1\ncheck runtime.timeouts\narch " + Tinyco.HOST + "\n";
    Path file = Files.writeString(folder.resolve("replay.txt"), header + steps);
    return Invocation.of("replay", file, SmallRuntime.with(trait), "--trace");
  }

  private static List<String> having(Status status, List<Result> results) {
    return results.stream().filter(result -> result.status() == status).map(Result::check).toList();
  }
}
