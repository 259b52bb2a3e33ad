package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the system refuses the harness is an error with its cause, never the subject's failure. */
class HarnessFailureIT {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "fork, schedule.order, cannot start a process: Resource temporarily unavailable",
    "thread, thread.independent, cannot start a thread: Resource temporarily unavailable",
    "mailbox, schedule.order, cannot map memory: Cannot allocate memory",
    "stack, schedule.order, cannot allocate a context or its stack: Cannot allocate memory",
    "descriptor, schedule.order, cannot open a signalfd: Too many open files",
    "socket, runtime.hooks, cannot open a socket: Too many open files"
  })
  void aRefusalIsAnError(String refused, String check, String cause) throws IOException {
    String sources =
        check.startsWith("runtime.")
            ? "'%1$s/runtime/scheduler.c', '%1$s/runtime/io.c', '%1$s/runtime/hooks.c'"
            : "'%1$s/context_adapter.c', '%1$s/pair.S'";
    Files.writeString(
        folder.resolve("switchcheck.toml"),
        ("""
        name = 'refused'
        sources = ['%1$s/refusals.c', SOURCES]
        include-dirs = ['%1$s', '%1$s/arch/%2$s']
        cflags = ['-DFAULT=none', '-DREFUSE_%3$s']
        ldflags = ['-Wl,--wrap=fork,--wrap=pthread_create,--wrap=__libc_malloc']
        """)
            .replace("SOURCES", sources)
            .formatted(FaultLibrary.SOURCES, Tinyco.HOST, refused));
    Path out = folder.resolve("out");

    Invocation run =
        Invocation.of(
            "check",
            folder,
            "--runner",
            "local",
            "--arch",
            Tinyco.HOST,
            "--checks",
            check,
            "--tries",
            5,
            "--seed",
            1,
            "--out",
            out);

    assertThat(run.status()).as("%s%s", run.out(), run.err()).isEqualTo(2);
    Result result = Invocation.results(out).get(0);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains(cause);
  }
}
