package dev.switchcheck.host.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Processes and files in a real container. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
class ContainerRunnerIT {
  private Runner runner;

  @BeforeAll
  void start() {
    runner = TestEngine.start(TestEngine.connect());
  }

  @AfterAll
  void stop() {
    if (runner != null) {
      runner.close();
    }
  }

  private Completed run(String script) {
    return runner.run(script, Duration.ofMinutes(1));
  }

  @Test
  void keepsStreamsApartAndArgumentsWhole() throws Exception {
    String script = "printf %s \"$1\"; printf oops >&2; exit 200";
    Process process = runner.start(List.of("sh", "-c", script, "sh", "é 'a' $HOME\n*"));
    assertThat(process.waitFor()).isEqualTo(200);
    assertThat(process.getInputStream()).hasBinaryContent("é 'a' $HOME\n*".getBytes(UTF_8));
    assertThat(process.getErrorStream()).hasContent("oops");
  }

  @Test
  void reportsSignalsAndMissingProgramsAsAShellDoes() throws Exception {
    assertThat(run("kill -SEGV $$").status()).isEqualTo(139);
    assertThat(run("kill -PIPE $$").status()).isEqualTo(141);
    assertThat(runner.start(List.of("no-such-program")).waitFor()).isEqualTo(127);
  }

  @Test
  void carriesBinaryRoundTripsOnSeveralProcessesAtOnce() {
    IntStream.range(0, 4)
        .mapToObj(seed -> CompletableFuture.runAsync(() -> echo(new Random(seed))))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void echo(Random random) {
    Process cat = runner.start(List.of("cat"));
    try {
      for (int trip = 0; trip < 100; trip++) {
        byte[] request = new byte[1 + random.nextInt(trip % 25 == 0 ? 3_000_000 : 3_000)];
        random.nextBytes(request);
        cat.getOutputStream().write(request);
        cat.getOutputStream().flush();
        assertThat(cat.getInputStream().readNBytes(request.length)).isEqualTo(request);
      }
      cat.getOutputStream().close();
      assertThat(cat.getInputStream().read()).isEqualTo(-1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void killsAProcessThatFloodsAndIgnoresItsInputWithItsChildren() throws Exception {
    Process process = runner.start(List.of("sh", "-c", "trap '' TERM; sleep 4321 & yes"));
    process.getOutputStream().write(new byte[1_000_000]);
    assertThat(process.getInputStream().read()).isEqualTo('y');
    assertThat(process.destroyForcibly().waitFor()).isEqualTo(137);
    assertThat(run("while grep -qs '432[1]' /proc/*/cmdline; do sleep 0.1; done").status())
        .isZero();
  }

  @Test
  void anEndedProcessCannotTouchItsSuccessor() throws Exception {
    Process first = runner.start(List.of("true"));
    first.waitFor();
    Process second = runner.start(List.of("cat"));
    assertThatThrownBy(() -> first.getOutputStream().write(new byte[100_000]))
        .isInstanceOf(IOException.class);
    first.destroyForcibly();
    second.getOutputStream().write('a');
    second.getOutputStream().close();
    assertThat(second.getInputStream()).hasContent("a");
    assertThat(second.waitFor()).isZero();
  }

  @Test
  void endsAScriptThatOverrunsItsLimit() {
    assertThatThrownBy(() -> runner.run("sleep 1000", Duration.ofMillis(100)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("did not finish");
  }

  @Test
  void filesKeepTheirPathsAndExecuteBits(@TempDir Path temporary) throws Exception {
    boolean accents = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));
    String name = (accents ? "café " : "cafe ") + "it's\\n " + "long".repeat(30);
    Path folder = Files.createDirectories(temporary.resolve(name).resolve("sub")).getParent();
    Path source = Files.writeString(folder.resolve("main.c"), "int main(void) { return 7; }");
    Path link = Files.createSymbolicLink(folder.resolve("sub/../link.c"), source);
    Path script = Files.writeString(folder.resolve("build"), "#!/bin/sh\ngcc \"$1\" -o \"$2\"");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    Path program = folder.resolve("program");
    String build = Shell.join(List.of(script, link, program)) + " && " + Shell.quote(program);

    runner.send(List.of(link, script));
    assertThat(run(build)).isEqualTo(new Completed(7, ""));
    Files.writeString(source, "int main(void) { return 8; }");
    runner.send(List.of(link, script));
    assertThat(run(build)).isEqualTo(new Completed(8, ""));

    runner.receive(program);
    assertThat(program).isExecutable();
    assertThat(run("wc -c <" + Shell.quote(program)).output().strip())
        .isEqualTo(Files.size(program) + "");
    assertThatThrownBy(() -> runner.receive(folder.resolve("absent")))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("No such file");
  }

  @Test
  void hasNoPrivilegesAndReapsOrphans() {
    assertThat(run("cat /proc/self/status").output())
        .containsPattern("CapBnd:\\s+0{16}")
        .containsPattern("NoNewPrivs:\\s+1");
    assertThat(run("orphan=$(sh -c 'true & echo $!'); while [ -e /proc/$orphan ]; do :; done"))
        .isEqualTo(new Completed(0, ""));
  }
}
