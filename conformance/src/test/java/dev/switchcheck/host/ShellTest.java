package dev.switchcheck.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No name is read as an option or an assignment. */
class ShellTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a.c      | a.c
          ../a.c   | ../a.c
          /x/a=b   | /x/a=b
          -o.c     | ./-o.c
          @a.c     | ./@a.c
          =inc     | ./=inc
          $SYSROOT | './$SYSROOT'
          ""       | ./
          """)
  void aPathStaysAPath(String path, String word) {
    assertThat(Shell.path(path)).isEqualTo(word);
  }

  @Test
  void onlyWhatLooksLikeAnAssignmentIsQuoted() {
    assertThat(Shell.quote("CC=gcc")).isEqualTo("'CC=gcc'");
    assertThat(Shell.quote("-std=gnu11")).isEqualTo("-std=gnu11");
  }
}
