package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Odd paths, a damaged cache, missing tools and a small heap never become a verdict. */
class BadEnvironmentIT {
  private static final String ORDER = "schedule.order";
  private static final String CROSS = Tinyco.HOST.equals("aarch64") ? "x86_64" : "aarch64";

  @TempDir Path folder;

  @Test
  void aCacheWithAnOddNameWorksAndIsRepaired() throws IOException {
    Tinyco library = Tinyco.in(folder.resolve("-@lib=1,2:3"));
    Path cache = folder.resolve("os=linux/-a,b:c @d");
    String check =
        "SWITCHCHECK_CACHE="
            + Shell.quote(cache)
            + " "
            + Invocation.shellCommand(
                "check",
                "--opt=O2",
                library.folder(),
                "--arch",
                Tinyco.HOST,
                "--checks",
                ORDER,
                "--tries",
                5,
                "--runner",
                "local",
                "--out",
                library.out());
    assertThat(shell(check).output()).contains("1 pass");

    Set<String> damaged = Set.of("agent", "dependencies.txt", "companion.o", "switchcheck.h");
    try (Stream<Path> tree = Files.walk(cache)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        if (damaged.contains(file.getFileName().toString())) {
          Files.write(file, new byte[] {-1, 0});
        }
      }
    }

    assertThat(shell(check).output()).contains("1 pass");
  }

  @Test
  void aCLibraryInAFolderWithAnOddNameIsFound() throws IOException {
    Path libraries = Files.createDirectories(folder.resolve("a,b:c=d/lib"));
    String copy =
        "libc=$(%s-linux-gnu-gcc -print-file-name=libc.so.6); cp $libc ${libc%%/*}/ld-* ${libc%%/*}/lib[gm]*.so.? %s";
    assertThat(shell(copy.formatted(CROSS, Shell.quote(libraries))).status()).isZero();
    Tinyco library = withCompilerThatAnswers(libraries.resolve("libc.so.6").toString());

    assertThat(library.check(CROSS, ORDER, "--runner", "local").out()).contains("1 pass");
  }

  @Test
  void aMissingCLibraryIsNamed() throws IOException {
    Invocation run = withCompilerThatAnswers("libc.so.6").check(CROSS, ORDER, "--runner", "local");

    assertThat(run.out()).contains("libc.so.6;");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aPipeWithNoWriterIsNotOpened() {
    assertThat(shell("mkfifo pipe").status()).isZero();

    assertThat(Invocation.of("replay", folder.resolve("pipe")).err()).contains("not a file");
  }

  @Test
  void resultsAtTheLimitFitASmallHeap() throws IOException {
    String step = "{\"words\":\"A yields\",\"actor\":\"A\",\"next\":\"root\",\"occupants\":{}}";
    Files.writeString(
        folder.resolve("results.json"),
        """
        {"format":1,"seed":"1","results":[{"subject":"x","arch":"x86_64","compiler":"gcc",
        "opt":"O2","runner":"local","check":"schedule.order","status":"fail","message":"lost",
        "failure":{"rule":"r","specificity":1,"shrunkFrom":1,"setting":[],"schedule":[%s]}}]}
        """
            .formatted((step + "," + " ".repeat(40)).repeat(620_000) + step));

    Completed run = shell("JAVA_TOOL_OPTIONS=-Xmx512m " + Invocation.shellCommand("report", "."));

    assertThat(run.output()).contains("FAIL schedule.order");
    assertThat(run.status()).isEqualTo(1);
  }

  private Tinyco withCompilerThatAnswers(String libc) throws IOException {
    String cc =
        """
        #!/bin/sh
        [ "$1" != -print-file-name=libc.so.6 ] || exec echo %s
        exec %s-linux-gnu-gcc "$@"
        """
            .formatted(Shell.quote(libc), CROSS);
    Tinyco library = Tinyco.in(folder).configure("[arch." + CROSS + "]", "cc = \"./cc\"");
    assertThat(library.write("cc", cc).folder().resolve("cc").toFile().setExecutable(true))
        .isTrue();
    return library;
  }

  private Completed shell(String script) {
    return new LocalRunner()
        .run("cd " + Shell.quote(folder) + " && " + script, Duration.ofMinutes(5));
  }
}
