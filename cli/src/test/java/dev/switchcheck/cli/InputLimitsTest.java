package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.switchcheck.results.Results;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Input past a limit of docs/limits.md gets one short line and exit status 2. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InputLimitsTest {
  private static final String MANIFEST = "name = \"x\"\nsources = [\"adapter.c\"]\n";
  private static final String REPLAY = "switchcheck-replay 1\ncheck schedule.order\narch x86_64\n";
  private static final String DEEP = ":3: nested deeper than the limit of 16";
  private static final int LONG = 1_000_000;

  @TempDir Path folder;

  static Stream<Arguments> excesses() {
    return Stream.of(
        arguments("doctor", DEEP, MANIFEST + "a = " + "[".repeat(3000)),
        arguments("doctor", DEEP, MANIFEST + "a = " + "{a=".repeat(3000)),
        arguments("doctor", DEEP, MANIFEST + "a = " + "[\"]\",".repeat(3000)),
        arguments("doctor", DEEP, MANIFEST + "known-failures" + ".a".repeat(3000) + " = 1"),
        arguments("doctor", DEEP, MANIFEST + "[" + "'a'.".repeat(3000) + "a]"),
        arguments("doctor", "limit of 50000", MANIFEST + "a = [" + "1,".repeat(LONG / 2) + "]"),
        arguments(
            "doctor", "longer than 4096", MANIFEST + "require = ['" + "a".repeat(LONG) + "']"),
        arguments("doctor", "unusable", MANIFEST + "[arch.x86_64]\ncc = ''"),
        arguments("doctor", "did you mean", MANIFEST + "a".repeat(LONG) + " = 1"),
        arguments("replay", "did you mean", REPLAY + "root resumes " + "a".repeat(LONG)),
        arguments("replay", "unknown step", REPLAY + "root" + " ".repeat(LONG) + "x"),
        arguments("replay", "at most 20000", REPLAY + "root resumes A\nA yields\n".repeat(10_001)),
        arguments("report", "too deep", "[".repeat(3000)),
        arguments("report", "more values", "[" + "0,".repeat(7_000_000) + "0]"));
  }

  @ParameterizedTest(name = "{index}: {0}, {1}")
  @MethodSource("excesses")
  void isRefused(String command, String cause, String text) throws IOException {
    Files.createFile(folder.resolve("adapter.c"));
    assertRefused(Invocation.of(command, Files.writeString(folder.resolve("input"), text)), cause);
  }

  @Test
  void bracketsInStringsAndCommentsDoNotNest() throws IOException {
    String many = "[{.".repeat(20);
    Files.createFile(folder.resolve("adapter.c"));
    Files.writeString(
        folder.resolve(Manifest.FILE_NAME),
        MANIFEST
            + "cflags = [\"\\\"X\", 'X\\', \"\"\"\n\"X\"\"\"\", '''\n'X'''] # X\nlast = 1"
                .replace("X", many));
    assertRefused(Invocation.of("doctor", folder), ":6: unknown key \"last\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"doctor", "replay", "report"})
  void aDeviceIsNotRead(String command) throws IOException {
    Path zero = Files.createSymbolicLink(folder.resolve(Results.FILE_NAME), Path.of("/dev/zero"));
    assertRefused(Invocation.of(command, command.equals("report") ? folder : zero), "not a file");
    Files.delete(zero);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--tries many --out OUT", "--out=OUT --stirct", "--out OUT --seed"})
  void aBadFlagLeavesNoEarlierReport(String flags) throws IOException {
    for (String name : List.of(Results.FILE_NAME, "junit.xml", "summary.md", "report.html")) {
      Files.createFile(folder.resolve(name));
    }
    Stream<String> words = Stream.of(("check " + flags).split(" "));

    Invocation run = Invocation.of(words.map(w -> w.replace("OUT", folder.toString())).toArray());

    assertThat(run.status()).isEqualTo(2);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anErrorOfTheJvmIsNoVerdict() {
    PrintWriter exhausted =
        new PrintWriter(new StringWriter()) {
          @Override
          public void write(String text, int offset, int length) {
            throw new OutOfMemoryError("Java heap space");
          }
        };
    StringWriter err = new StringWriter();

    int status = Main.run(exhausted, new PrintWriter(err, true), "list");

    assertRefused(new Invocation(status, "", err.toString()), "out of memory");
  }

  private static void assertRefused(Invocation run, String cause) {
    assertThat(run.err()).hasSizeLessThan(600).hasLineCount(1).contains(cause);
    assertThat(run.status()).isEqualTo(2);
  }
}
