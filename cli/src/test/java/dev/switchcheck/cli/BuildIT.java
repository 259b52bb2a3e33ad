package dev.switchcheck.cli;

import static dev.switchcheck.cli.Tinyco.ADAPTER;
import static dev.switchcheck.cli.Tinyco.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a library reaches the compiler and the linker. */
class BuildIT {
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

    library.write("inner/deep.h", "/* a change */");
    assertThat(library.check(HOST, ORDER).status()).isZero();
    assertThat(log).content().contains("adapter.c").doesNotContain("workload.c");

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

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void linksInlineAssemblyThatCallsCWithLinkTimeOptimisation(String compiler) throws IOException {
    String code =
        """
        void not_defined(void);
        void never_called(void) { not_defined(); }
        __attribute__((visibility("hidden"))) void named_only_in_assembly(void) {}
        __asm__(".pushsection .init_array; .dc.a named_only_in_assembly; .popsection");
        """;
    Tinyco library =
        Tinyco.in(folder)
            .write("adapter.c", ADAPTER + code)
            .configure(
                HOST_TABLE,
                "cflags = [\"-ffunction-sections\"]\nldflags = [\"-Wl,--gc-sections\"]");

    Invocation run = library.check(HOST, ORDER, "--opt", "O3-lto", "--compiler", compiler);
    assertThat(run.status()).as(run.out()).isZero();
  }

  @Test
  void aSymbolThatIsReallyMissingEndsALinkWithLinkTimeOptimisation() throws IOException {
    String code = "__asm__(\".pushsection .init_array; .dc.a not_defined; .popsection\");\n";
    Tinyco library = Tinyco.in(folder).write("adapter.c", ADAPTER + code);

    Invocation run = library.check(HOST, ORDER, "--opt", "O3-lto");
    assertThat(run.out()).contains("undefined reference to `not_defined'");
    assertThat(run.status()).isEqualTo(2);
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

    Invocation check = library.check(HOST, ORDER, "--runner", "local");
    assertThat(check.err()).contains("libabsent-dev");
    assertThat(check.status()).isEqualTo(2);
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
