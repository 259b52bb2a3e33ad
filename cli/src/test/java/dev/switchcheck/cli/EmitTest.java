package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.cli.FaultLibrary.Adapter;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.LocalRunner;
import dev.switchcheck.runner.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program from --emit-c, built as its comment says, fails until the library is mended. */
class EmitTest {
  private static final Pattern COMMANDS = Pattern.compile("(?ms)^    \\($.*?^    \\)$");

  @TempDir Path folder;

  @ParameterizedTest(name = "{0} on {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          loads_out_of_order       | CONTEXT   | x86_64  | registers.integer     | root resumes A / A yields | changed across a switch
          floats_not_kept          | CONTEXT   | riscv64 | registers.float       | root resumes A / A yields | fs0 changed
          fp_control_shared        | COROUTINE | aarch64 | fp.isolation          | root resumes A / A yields fp=1 | FPCR changed
          finish_exits             | COROUTINE | riscv64 | schedule.order        | root resumes A / A finishes | an exit with status 0
          frame_past_top           | CONTEXT   | aarch64 | stack.bounds          | root resumes A | past the top
          mprotect_unchecked       | COROUTINE | x86_64  | guard.scarcity        | failing-call 2 / root resumes A / A overflows | too few bytes of guard
          whole_stack_copied       | COROUTINE | x86_64  | shared-stack.live-bytes | stack A shared=S1 / stack B shared=S1 / root resumes A / A resumes B | 8 KiB below sp
          frame_not_multiple_of_16 | CONTEXT   | aarch64 | alignment.switch      | signals 0 / root resumes A | sp % 16 is wrong inside
          stored_before_lowering   | CONTEXT   | x86_64  | signal.switch         | signals all / root resumes A / A yields | 0x5151515151515151
          loaded_after_raising     | CONTEXT   | riscv64 | signal.switch         | signals all / root resumes A / A yields | 0x5151515151515151
          junk_frame_link          | CONTEXT   | riscv64 | unwind.frame-pointers | root resumes A / A yields | the last frame link
          exceptions_shared        | COROUTINE | x86_64  | unwind.exceptions     | root resumes A in=catch / A yields in=catch | the exception being handled
          junk_return_address      | CONTEXT   | riscv64 | unwind.tables         | root resumes A / A yields | step 2 (A yields)
          current_is_global        | COROUTINE | aarch64 | thread.independent    | root resumes A / A hands over to root2 / root2 resumes B / B hands over to root / A yields | step 5 (A yields)
          """)
  void theProgramFailsUntilTheLibraryIsMended(
      String name, Adapter adapter, String arch, String check, String body, String report)
      throws IOException {
    SavedFault fault = new SavedFault(name, adapter, arch, check, body);
    Path program = folder.resolve("bug report's é.c");

    Invocation run = Invocation.of("replay", fault.writeTo(folder), "--emit-c", program);

    assertThat(run.status()).as(run.out() + run.err()).isEqualTo(1);
    String text = Files.readString(program);
    assertThat(text).doesNotContain("sca_");
    Matcher commands = COMMANDS.matcher(text);
    assertThat(commands.find()).isTrue();
    Completed faulty = inFolder(commands.group());
    assertThat(faulty.output()).contains("FAULT at step", report);
    assertThat(faulty.status()).isEqualTo(1);
    Completed mended = inFolder(commands.group().replace(fault.flag(), "-DODD=1"));
    assertThat(mended.output()).contains("ok: the fault is not there").doesNotContain("warning");
    assertThat(mended.status()).isZero();
  }

  @Test
  void aFileOfTheUsersIsNotOverwritten() throws IOException {
    Path own = Files.writeString(folder.resolve("adapter.c"), "int mine;");
    SavedFault fault =
        new SavedFault(
            "loads_out_of_order",
            Adapter.CONTEXT,
            "x86_64",
            "registers.integer",
            "root resumes A / A yields");

    assertThat(refusal(fault, own)).contains("adapter.c exists");
    assertThat(own).hasContent("int mine;");
  }

  @Test
  void threadsThatRunAtOnceAreRefused() throws IOException {
    Path program = folder.resolve("fault.c");
    SavedFault fault =
        new SavedFault(
            "finish_exits",
            Adapter.COROUTINE,
            "riscv64",
            "thread.concurrent",
            "copies 2 / root resumes A / A finishes");

    assertThat(refusal(fault, program))
        .contains("send the replay file instead", "a race between threads");
    assertThat(program).doesNotExist();
  }

  private String refusal(SavedFault fault, Path program) throws IOException {
    Invocation run = Invocation.of("replay", fault.writeTo(folder), "--emit-c", program);
    assertThat(run.status()).as(run.out()).isEqualTo(2);
    return run.err();
  }

  private Completed inFolder(String commands) {
    return new LocalRunner()
        .run("cd " + Shell.quote(folder) + " && " + commands, Duration.ofMinutes(5));
  }
}
