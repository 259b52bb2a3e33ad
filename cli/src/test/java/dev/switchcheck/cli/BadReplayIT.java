package dev.switchcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad replay file or flag is refused before anything is built. */
class BadReplayIT {
  private static final String GOOD =
      """
      switchcheck-replay 1
      check registers.integer
      subject swco
      arch x86_64
      opt O2
      rounds 2
      stack A size=32768
      root resumes A
      A yields
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          switchcheck-replay 1 | name = "mylib"       | 1 | not a replay file
          replay 1             | replay 2             | 1 | reads format 1, not 2
          registers.integer    | register.integer     | 2 | did you mean "registers.integer"?
          check reg            | chek reg             | 2 | did you mean "check"?
          x86_64               | x86_46               | 4 | did you mean "x86_64"?
          arch x86_64          | # no architecture    | 6 | begins with "arch" is missing
          opt O2               | opt 02               | 5 | did you mean "O2"?
          opt O2               | compiler clnag       | 5 | did you mean "clang"?
          opt O2               | arch aarch64         | 5 | "arch" must stand once
          opt O2               | rounds 3             | 6 | "rounds" is given twice
          rounds 2             | round 2              | 6 | did you mean "rounds"?
          rounds 2             | rounds 99999999999   | 6 | from 1 to 100000
          rounds 2             | rounds 2 depth=3     | 6 | not "2 depth=3"
          rounds 2             | page-size 5000       | 6 | a power of two
          rounds 2             | signals many         | 6 | unless "all"
          rounds 2             | stack A offset=1     | 7 | "stack A" is given twice
          size=32768           | sise=32768           | 7 | did you mean "size"?
          size=32768           | size=32K             | 7 | must be a number of bytes
          size=32768           | shared=S17           | 7 | unknown shared stack "s17"
          stack A              | stack                | 7 | reads like: stack A size=
          root resumes         | rot resumes          | 8 | did you mean "root"?
          resumes A            | resume A             | 8 | did you mean "resumes X"?
          A yields             | B yields             | 9 | coroutine A is running
          A yields             | A destroys A         | 9 | that coroutine is active
          A yields             | A yields frame=30000 | 9 | do not leave 14 KiB
          A yields             | A yields fp=1 fp=2   | 9 | "fp" is given twice
          A yields             | A yields in=cach     | 9 | did you mean "catch"?
          """)
  void aBadLineIsNamedWithItsCause(String good, String bad, int line, String cause)
      throws IOException {
    Path file = Files.writeString(folder.resolve("bad.txt"), GOOD.replace(good, bad));

    assertThat(refusal(file))
        .startsWith("switchcheck: " + file + ":" + line + ": ")
        .contains(cause);
  }

  @Test
  void aFileThatHoldsNoScheduleIsRefused() throws IOException {
    Path file = folder.resolve("bad.txt");
    assertThat(refusal(file)).contains("bad.txt: no such file");
    assertThat(refusal(Files.writeString(file, ""))).contains("bad.txt:1: not a replay file");
    assertThat(refusal(Files.writeString(file, GOOD, UTF_16))).contains("save it as UTF-8");
    assertThat(refusal(Files.writeString(file, GOOD.substring(0, GOOD.indexOf("root")))))
        .contains("bad.txt:7: the schedule has no steps");
  }

  @Test
  void aSubjectThatMovedIsAskedFor() throws IOException {
    Path file =
        Files.writeString(folder.resolve("moved.txt"), GOOD.replace("swco", "gone/lib.toml"));

    assertThat(refusal(file))
        .contains("moved.txt:3: ", "gone/lib.toml", "switchcheck replay FILE SUBJECT");
  }

  @Test
  void flagsThatCannotWorkAreRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("good.txt"), GOOD);

    assertThat(refusal(file, "--gdb", "--runner", "container"))
        .contains("--gdb runs on this machine");
    assertThat(refusal(file, "--emit-c=mylib")).contains("the name of a C file");
  }

  private static String refusal(Object... args) {
    Invocation run = Invocation.of(Stream.concat(Stream.of("replay"), Stream.of(args)).toArray());
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1);
    return run.err();
  }
}
