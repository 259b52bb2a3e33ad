package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A library that its own CMake, Make or cargo builds, or that comes prebuilt. */
class OwnBuildIT {
  private static final String ORDER = "schedule.order";
  private static final String PREBUILT = "name = 'tinyco'\nsources = ['adapter.c'%s]\n%s\n";

  @TempDir Path temporary;

  @ParameterizedTest
  @ValueSource(strings = {"local", "container"})
  void anEditToACmakeProjectShowsInTheNextRun(String runner) throws IOException {
    assumeTrue(runner.equals("local") || "container".equals(System.getProperty("runner")));
    Path folder = temporary.resolve("my lib é");
    FileUtils.copyDirectory(
        Invocation.CHECKOUT.resolve("subjects/cmake-example").toFile(), folder.toFile());
    Tinyco library = new Tinyco(folder);

    Invocation clean = library.check("aarch64", "registers.float", "--runner", runner);
    library.edit("src/aarch64.S", "d8, d9,", "d8, d8,");
    Invocation broken = library.check("aarch64", "registers.float", "--runner", runner);

    assertThat(clean.status()).as(clean.out()).isZero();
    assertThat(broken.out()).contains("d9 changed").doesNotContain("prebuilt");
    assertThat(broken.status()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "cmake-example, clang, O3-lto",
    "cmake-example, gcc, O3-lto",
    "rust-example, gcc, O2"
  })
  void theExamplesPass(String name, String compiler, String opt) {
    Invocation run =
        Invocation.of(
            "check",
            name,
            "--arch=x86_64",
            "--checks=registers.integer,alignment.entry",
            "--runner=local",
            "--compiler",
            compiler,
            "--opt",
            opt,
            "--tries=5",
            "--out",
            temporary);
    assertThat(run.status()).as(run.out()).isZero();
  }

  @Test
  void theCellsLevelWinsOverTheProjects() throws IOException {
    Tinyco library =
        Tinyco.in(temporary)
            .write("level.c", "#ifndef __OPTIMIZE__\n#error unoptimised\n#endif\n")
            .configure(
                "name = \"tinyco\"", "build = ['$CC -O0 -c level.c -o \"$SC_BUILD_DIR\"/level.o']");

    assertThat(library.check(Tinyco.HOST, ORDER).status()).isZero();
  }

  @Test
  void aFailedBuildShowsItsOwnOutput() throws IOException {
    Invocation run =
        Tinyco.in(temporary)
            .configure(
                "name = \"tinyco\"", "build = ['echo no rule for $SC_ARCH; false', 'echo too far']")
            .check("aarch64", ORDER);

    assertThat(run.out())
        .contains("the build of tinyco failed", "no rule for aarch64")
        .doesNotContain("too far");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aMissingToolIsNamedBeforeAnyCheck() throws IOException {
    Invocation run =
        Tinyco.in(temporary)
            .configure("name = \"tinyco\"", "build-packages = ['no-such-tool']")
            .check("x86_64,aarch64", "*", "--runner=local");

    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .hasLineCount(2)
        .contains("apt-get install --no-install-recommends no-such-tool");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aProductThatWasNotMadeIsNamed() throws IOException {
    Invocation run =
        prebuilt(", '{build}/libtinyco.a'", "build = ['touch \"$SC_BUILD_DIR\"/libother.a']")
            .check("x86_64", ORDER);

    assertThat(run.out()).contains("did not make {build}/libtinyco.a", "libother.a");
    assertThat(run.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {", 'libtiny.so' | \"\"", "\"\" | ldflags = ['-L.', '-ltiny']"})
  void aSharedLibraryNeedsNoRpath(String source, String setting) throws IOException {
    Tinyco library = prebuilt(source, setting);
    shell(
        "aarch64-linux-gnu-gcc -shared -Wl,-soname,libtiny.so.1 -o libtiny.so.1 aarch64.S && ln -s libtiny.so.1 libtiny.so");

    Invocation run = library.check("aarch64", ORDER);

    assertThat(run.out()).contains("gcc -O2 + prebuilt libtiny");
    assertThat(run.status()).as(run.out()).isZero();
  }

  @Test
  void anArchiveForOneArchitectureDoesNotStopAnother() throws IOException {
    Tinyco library = prebuilt(", 'libtiny.a'", "");
    shell("x86_64-linux-gnu-gcc -c x86_64.S && ar rc libtiny.a x86_64.o");
    Invocation both = library.check("x86_64,aarch64", ORDER);
    List<Result> results = Invocation.results(library.out());
    prebuilt(
        "", "[arch.x86_64]\nsources = ['libtiny.a']\n[arch.aarch64]\nsources = ['not-built.a']");

    assertThat(both.status()).as(both.out()).isZero();
    assertThat(results).extracting(Result::status).containsExactly(Status.PASS, Status.UNSUPPORTED);
    assertThat(results.get(1).message()).contains("libtiny.a is for another architecture");
    assertThat(library.check("x86_64", ORDER).status()).isZero();
    assertThat(library.check("aarch64", ORDER).out()).contains("not-built.a", "is not there");
  }

  private Tinyco prebuilt(String source, String setting) throws IOException {
    Tinyco library =
        Files.exists(temporary.resolve("adapter.c")) ? new Tinyco(temporary) : Tinyco.in(temporary);
    return library.write(Manifest.FILE_NAME, PREBUILT.formatted(source, setting));
  }

  private void shell(String command) {
    Completed done =
        new LocalRunner()
            .run("cd " + Shell.quote(temporary) + " && " + command, Duration.ofMinutes(1));
    assertThat(done.status()).as(done.output()).isZero();
  }
}
