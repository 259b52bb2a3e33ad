package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad command line gets its cause, the nearest valid name, and exit status 2. */
class UsageTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chek                     | did you mean "check"?
          check --stirct           | did you mean "--strict"?
          check --arch aarch46     | did you mean "aarch64"?
          check --compiler clnag   | did you mean "clang"?
          check --opt O3lto        | did you mean "O3-lto"?
          check --runner docker    | (valid: auto, local, container)
          check --checks regster.* | did you mean "registers.*"?
          check ucontxt            | did you mean "ucontext"?
          check no/such/folder     | no such file or folder: no/such/folder
          check --tries 0          | --tries must be from 1 to
          check --tries many       | 'many' is not
          check --seed             | Missing required parameter for option '--seed'
          check --shard 3/2        | is not I/N
          check --for soon         | is not a duration
          init --adapter contxt    | did you mean "context"?
          """)
  void isRefused(String line, String cause) {
    Invocation run = Invocation.of((Object[]) line.split(" "));

    assertThat(run.err()).startsWith("switchcheck: ").contains(cause).doesNotContain("Exception");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void controlCharactersDoNotReachTheTerminal() {
    assertThat(Invocation.of("check", "--arch", "\033[2J").err()).contains("\"?[2J\"");
  }
}
