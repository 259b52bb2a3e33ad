package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.switchcheck.campaign.Job;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Optimisation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * A file from --emit-c prints the check's own finding, until the library is fixed. One fault of
 * each check is tried; -Demit=REGEX picks others by "FAULT on ARCH".
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EmitIT {
  private static final String CHOSEN = System.getProperty("emit");
  private static final int MOST_OWN_LINES = 80;
  private static final String SMALL = "(registers|alignment|fp|shared-stack)\\..*";

  /** docs/replay.md has the same list. */
  private static final List<String> UNSUPPORTED =
      List.of(
          "registers.za",
          "stack.refusals",
          "stack.fork",
          "stack.annotations",
          "signal.mask",
          "unwind.switch",
          "thread.concurrent");

  private static final String FAULTS =
      """
      restore_returns_zero x86_64, finish_exits riscv64, first_resumer_kept x86_64, argument_truncated s390x,
      nesting_overruns_array x86_64, transfer_is_resume x86_64, loads_out_of_order i386, floats_not_kept armv7,
      mmx_left_on x86_64, last_clobbers_missing aarch64, red_zone_used x86_64, entered_by_return x86_64,
      sp_misaligned_inside aarch64, watermark_among_frames x86_64, pool_ignores_size x86_64, no_room_for_callee s390x,
      page_size_assumed x86_64, new_record_leaked x86_64, size_in_32_bits x86_64, first_fp_control_unset x86_64,
      vscr_shared ppc64le, stack_from_malloc x86_64, shared_stack_unguarded x86_64, one_page_guard aarch64,
      page_size_assumed_unchecked x86_64, mprotect_unchecked x86_64, not_restored_after_destroy x86_64,
      destroyed_stays_occupant x86_64, own_frames_thought_small x86_64, nothing_is_shared x86_64, occupant_restored x86_64,
      whole_stack_copied x86_64, stored_before_lowering x86_64, junk_return_address riscv64, junk_frame_link x86_64,
      exceptions_shared x86_64, current_is_global x86_64, thread_address_kept x86_64, pool_outlives_thread x86_64
      """;

  private static final String RUNTIME_FAULTS =
      """
      run_forgets_sleepers yield_goes_first zero_timeout_crashes deadlines_on_wall_clock clock_read_once_a_turn
      broadcast_wakes_one result_written_to_stack hang_up_not_reported write_restarts read_tries_only_twice
      registration_outlives_close refused_connect_succeeds waitall_ignored number_overruns_table
      empty_poll_returns_at_once interruption_taken_for_timeout condition_leaked invalid_time_slept
      thread_keeps_descriptor child_forgets_waiters failed_spawn_called_success vfork_child_unwatches
      failed_watch_ignored
      """;

  private final FaultLibrary library = new FaultLibrary();

  @AfterAll
  void close() {
    library.close();
  }

  private static boolean isChosen(String name, boolean byDefault) {
    return CHOSEN == null ? byDefault : Pattern.compile(CHOSEN).matcher(name).find();
  }

  private static List<PlantedFault> switchFaults() {
    List<String> usual = List.of(FAULTS.strip().split(",\\s+"));
    return PlantedFault.all().stream()
        .filter(fault -> !UNSUPPORTED.contains(fault.checks().get(0)))
        .filter(
            fault -> isChosen(fault.toString(), usual.contains(fault.fault() + " " + fault.arch())))
        .toList();
  }

  private static List<SmallRuntime.Fault> runtimeFaults() {
    List<String> usual = List.of(RUNTIME_FAULTS.strip().split("\\s+"));
    return SmallRuntime.faults().stream()
        .filter(fault -> isChosen(fault.name() + " on the runtime", usual.contains(fault.name())))
        .toList();
  }

  @Test
  void everyCheckIsTriedOrIsListedAsUnsupported() {
    Stream<String> tried =
        Stream.concat(
            switchFaults().stream().map(fault -> fault.checks().get(0)),
            runtimeFaults().stream().map(SmallRuntime.Fault::check));

    assertThat(Stream.concat(tried, UNSUPPORTED.stream()))
        .containsAll(
            Catalog.ALL.stream()
                .filter(check -> CHOSEN == null && !check.family().equals("hardening"))
                .map(Check::id)
                .toList());
    assertThat(TextFiles.read(Invocation.CHECKOUT.resolve("docs/replay.md"))).contains(UNSUPPORTED);
  }

  @TestFactory
  Stream<DynamicTest> aFaultyLibraryShowsTheFindingAndAFixedOneDoesNot(@TempDir Path folder) {
    List<Job> jobs = new ArrayList<>();
    for (PlantedFault fault : switchFaults()) {
      jobs.add(
          new Job(
              library.cell(FaultLibrary.subject(fault).toString(), fault.arch(), fault.opt()),
              Catalog.named(fault.checks().get(0))));
    }
    for (SmallRuntime.Fault fault : runtimeFaults()) {
      jobs.add(
          new Job(
              library.cell(
                  SmallRuntime.with(fault.name()).toString(),
                  Architectures.named("x86_64"),
                  Optimisation.O2),
              Catalog.named(fault.check())));
    }
    return library.run(jobs, SearchBudget.usual(1)).stream()
        .map(
            result -> {
              String name = result.subject() + " on " + result.arch();
              return dynamicTest(name, () -> emitAndFix(result, folder.resolve(name + "'s é.c")));
            });
  }

  private static void emitAndFix(Result result, Path program) {
    Invocation run =
        Invocation.of(
            "replay", FaultLibrary.MANIFESTS.resolve(result.replay()), "--emit-c", program);

    assertThat(run.status()).as(run.out() + run.err()).isEqualTo(1);
    String text = TextFiles.read(program);
    assertThat(text.substring(0, text.indexOf("#endif")))
        .doesNotContainPattern("[ I']" + Invocation.CHECKOUT);
    assertThat(run.out().substring(run.out().indexOf("Wrote ")))
        .contains(result.message().lines().findFirst().orElseThrow());
    TextFiles.write(
        program,
        text.replaceAll(
            "-DFAULT=\\w+", result.check().startsWith("runtime") ? "-DFAULT=none" : "-DODD=1"));
    Completed fixed = new LocalRunner().run("sh " + Shell.quote(program), Duration.ofMinutes(5));
    assertThat(fixed.output()).as("fixed").isEqualTo("ok: the fault is not there\n");
    assertThat(fixed.status()).isZero();
    // To step through a switch, a program needs a decoder of instructions.
    if (result.check().matches(SMALL) && !text.contains("start_stepping")) {
      assertThat(text).contains("#if ADAPTER == 1");
      assertThat(
              text.replaceFirst(
                      "(?s)(#if ADAPTER == 1.*?\\n).*\\n(#else .. The test program)", "$1$2")
                  .lines()
                  .count())
          .as("own lines")
          .isLessThanOrEqualTo(MOST_OWN_LINES);
    }
  }

  @Test
  void aFileOfTheUsersIsNotOverwritten(@TempDir Path folder) throws IOException {
    Path own = Files.writeString(folder.resolve("adapter.c"), "int mine;");
    SavedFault fault =
        new SavedFault(
            "loads_out_of_order",
            AdapterKind.CONTEXT,
            "x86_64",
            "registers.integer",
            "root resumes A / A yields");

    assertThat(refusal(fault, own)).contains("adapter.c exists");
    assertThat(own).hasContent("int mine;");
  }

  @Test
  void threadsThatRunAtOnceAreRefused(@TempDir Path folder) throws IOException {
    Path program = folder.resolve("fault.c");
    SavedFault fault =
        new SavedFault(
            "finish_exits",
            AdapterKind.COROUTINE,
            "riscv64",
            "thread.concurrent",
            "copies 2 / root resumes A / A finishes");

    assertThat(refusal(fault, program))
        .contains("send the replay file instead", "a race between threads");
    assertThat(program).doesNotExist();
  }

  private static String refusal(SavedFault fault, Path program) throws IOException {
    Invocation run =
        Invocation.of("replay", "--emit-c", program, fault.writeTo(program.getParent()));
    assertThat(run.status()).as(run.out()).isEqualTo(2);
    return run.err();
  }
}
