package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  @TempDir Path folder;

  @Test
  void anAdapterThatWasNotFilledInSaysWhatToDo() {
    Invocation.of("init", folder);
    Invocation run =
        Invocation.of(
            "check", folder, "--arch", Tinyco.HOST, "--opt=O2", "--out", folder.resolve("out"));

    assertThat(run.out()).contains("put your library's header and calls in place");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void theCoroutineAdapterWorksOnceFilledIn() throws IOException {
    Invocation.of("init", folder, "--name", "a \"name\" \\ with é");
    Path swco = Invocation.CHECKOUT.resolve("core-native");
    Tinyco library =
        new Tinyco(folder)
            .edit("adapter.c", "#error", "//")
            .write(
                "mylib.h",
                """
                #include <swco.h>
                static void *mylib_create(sc_entry entry, void *arg, size_t size) {
                    swco *made = 0;
                    return swco_create(&made, entry, arg, size) ? 0 : made;
                }
                #define mylib_resume(coroutine) swco_resume(coroutine, 0)
                #define mylib_yield() swco_yield(0)
                #define mylib_destroy swco_destroy
                """)
            .edit(
                Manifest.FILE_NAME,
                "sources = [\"adapter.c\"]",
                """
                sources = ["adapter.c", "%1$s/src/*.c", "%1$s/src/arch/%2$s/*.S"]
                include-dirs = ["%1$s/include"]
                """
                    .formatted(swco, Tinyco.HOST));

    assertThat(library.check(Tinyco.HOST, "schedule.order").status()).isZero();
    assertThat(Invocation.results(library.out()).get(0).subject())
        .isEqualTo("a \"name\" \\ with é");
  }

  @Test
  void theRuntimeAdapterGetsAVerdictOnceFilledIn() throws IOException {
    Invocation.of("init", folder, "--adapter", "runtime");
    Tinyco library =
        new Tinyco(folder)
            .edit("adapter.c", "#error", "//")
            .write(
                "mylib.h",
"""
#define mylib_spawn(entry, arg) (entry(arg), 0)
#define mylib_run()
#define mylib_yield()
#define mylib_sleep(ms) (void)ms
""");

    assertThat(library.check(Tinyco.HOST, "runtime.timeouts").status()).isOne();
    assertThat(library.verdicts()).containsEntry("runtime.timeouts", Status.FAIL);
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Files.writeString(folder.resolve("adapter.c"), "mine");

    Invocation run = Invocation.of("init", folder);

    assertThat(run.status()).isEqualTo(2);
    assertThat(folder.resolve("adapter.c")).hasContent("mine");
    assertThat(folder.resolve(Manifest.FILE_NAME)).doesNotExist();
  }

  @Test
  void theWorkflowGoesToTheRepositorysRoot() throws IOException {
    Files.createDirectory(folder.resolve(".git"));

    Invocation.of("init", folder.resolve("my check"), "--workflow", "--url", "/srv/switchcheck");

    assertThat(folder.resolve(".github/workflows/switchcheck.yml"))
        .content()
        .contains("subject: \"./my check\"", "URL: \"/srv/switchcheck\"", "REF: \"v")
        .doesNotContain("vars.");
  }
}
