package dev.switchcheck.cli;

import static dev.switchcheck.cli.Tinyco.ADAPTER;
import static dev.switchcheck.cli.Tinyco.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.report.Status;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.LocalRunner;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a library reaches the compiler and the linker. */
class BuildTest {
  private static final String ORDER = "schedule.order";
  private static final String HOST_TABLE = "[arch." + HOST + "]";

  @TempDir Path folder;

  @Test
  void compilesAgainOnlyWhenAnInputChanges() throws IOException {
    Tinyco library = Tinyco.in(folder).configure(HOST_TABLE, "cc = \"./logged\"");
    Path log = logging(library, "gcc");
    library.write("tinyco.h", "#include \"inner/deep.h\"\n" + read("tinyco.h"));
    library.write("inner/deep.h", "");
    assertThat(library.check(HOST, ORDER).status()).isZero();
    assertThat(log).content().contains(" -c ");

    Files.delete(log);
    assertThat(library.check(HOST, ORDER).status()).isZero();
    assertThat(log).content().doesNotContain(" -o ");

    library.write("inner/deep.h", "#error the header changed");
    Invocation changed = library.check(HOST, ORDER);
    assertThat(changed.out()).contains("deep.h:1:2: error: #error the header changed");
    assertThat(changed.status()).isEqualTo(2);
  }

  @Test
  void runsTheUsersOwnEmulator() throws IOException {
    Tinyco library = Tinyco.in(folder).configure(HOST_TABLE, "qemu = \"./logged\"");
    Path log = logging(library, "qemu-" + HOST);

    assertThat(library.check(HOST, ORDER, "--emulate").status()).isZero();
    assertThat(log).content().contains("/agent");
  }

  @Test
  void takesCxx() throws IOException {
    Tinyco library =
        Tinyco.in(folder)
            .write(
                "adapter.cpp",
                "#include <string>\nstd::string greeting(GREETING);\n"
                    + ADAPTER.replace(
                        "#include \"tinyco.h\"", "extern \"C\" {\n#include \"tinyco.h\"\n}"))
            .edit(Manifest.FILE_NAME, "\"adapter.c\"]", "\"adapter.cpp\"]")
            .configure(HOST_TABLE, "cxxflags = ['-DGREETING=\"it has $PACES; `and` quotes\"']");

    assertThat(library.check(HOST, ORDER).status()).isZero();
  }

  @Test
  void findsTheAdapterInsideAPrebuiltArchive() throws IOException {
    Tinyco library = Tinyco.in(folder);
    Path include = Invocation.CHECKOUT.resolve("conformance/src/main/native/include");
    Completed archived =
        new LocalRunner()
            .run(
                "cd %s && gcc -O2 -I%s -c adapter.c %s.S && ar rc libtinyco.a *.o"
                    .formatted(Shell.quote(folder), Shell.quote(include), HOST),
                Duration.ofMinutes(1));
    assertThat(archived.succeeded()).as(archived.output()).isTrue();
    library.write(Manifest.FILE_NAME, "name = \"tinyco\"\nsources = [\"libtinyco.a\"]");

    assertThat(library.check(HOST, ORDER).status()).isZero();
  }

  @Test
  void takesAwkwardPathsAndAManifestFromWindows() throws IOException {
    Tinyco library = Tinyco.in(folder.resolve("Zoë's $(lib) [v2] #1"));
    library
        .edit(Manifest.FILE_NAME, "\n", "\r\n\r\n")
        .edit(Manifest.FILE_NAME, "name", "\uFEFFname");
    library.edit(Manifest.FILE_NAME, "arch.x86_64", "arch.AMD64");

    assertThat(library.check(HOST, ORDER).status()).isZero();

    library.write("tinyco.h", "#error seen");
    assertThat(library.check(HOST, ORDER).out()).contains("#error seen");
  }

  @Test
  void namesTheFunctionThatAnAdapterLacks() throws IOException {
    Tinyco library = Tinyco.in(folder).edit("adapter.c", "sc_context_switch", "sc_context_swap");

    Invocation run = library.check(HOST, ORDER);

    assertThat(run.out()).contains("sc_context_switch");
    assertThat(library.verdicts()).containsEntry(ORDER, Status.ERROR);
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void namesThePackageThatIsMissing() throws IOException {
    Tinyco library = Tinyco.in(folder).configure(HOST_TABLE, "packages = [\"libabsent-dev\"]");

    assertThat(library.check(HOST, ORDER, "--runner", "local").out()).contains("libabsent-dev");
    assertThat(library.verdicts()).containsEntry(ORDER, Status.ERROR);
    Invocation doctor = Invocation.of("doctor", folder, "--arch", HOST, "--runner", "local");
    assertThat(doctor.out()).contains("sudo apt-get install libabsent-dev");
    assertThat(doctor.status()).isEqualTo(2);
  }

  /** Writes the program "logged", which runs this tool, and gives the log of its arguments. */
  private Path logging(Tinyco library, String tool) throws IOException {
    Path log = folder.resolve("log");
    library.write(
        "logged",
        "#!/bin/sh\necho \"$*\" >>%s\nexec %s \"$@\"\n".formatted(Shell.quote(log), tool));
    assertThat(folder.resolve("logged").toFile().setExecutable(true)).isTrue();
    return log;
  }

  private String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }
}
