package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One short run of the command line on x86-64, with its results by check. */
record LibraryRun(Invocation invocation, Path out, Map<String, Result> results) {
  static LibraryRun of(Path out, Object subject, String checks, String... more) throws IOException {
    Stream<Object> usual =
        Stream.of(
            "check",
            subject,
            "--arch=x86_64",
            "--checks=" + checks,
            "--tries=30",
            "--seed=1",
            "--out=" + out);
    Invocation run = Invocation.of(Stream.concat(usual, Stream.of(more)).toArray());
    assertThat(out.resolve(Results.FILE_NAME)).as(run.err()).exists();
    return new LibraryRun(
        run,
        out,
        Invocation.results(out).stream()
            .collect(Collectors.toMap(Result::check, result -> result)));
  }

  /** Asserts the check's status, and returns its message. */
  String message(String check, Status status) {
    assertThat(results.get(check).status())
        .as("%s in%n%s", check, invocation.out())
        .isEqualTo(status);
    return results.get(check).message();
  }

  /** The first two words of each failure and warning that the terminal tells in full. */
  List<String> told() {
    return invocation
        .out()
        .lines()
        .filter(line -> line.matches("(FAIL|WARN) .*"))
        .map(line -> line.split("  ", -1)[0])
        .toList();
  }

  Invocation replay(String check) {
    return Invocation.of("replay", out.resolve(results.get(check).replay()));
  }
}
