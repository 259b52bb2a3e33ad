package dev.switchcheck.problem;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** Whatever is thrown becomes a short, plain message. */
class ProblemTest {
  @Test
  void errorsOfTheJvmAreWorded() {
    assertThat(Problem.from(new OutOfMemoryError("Java heap space")))
        .hasMessageStartingWith("out of memory")
        .hasMessageContaining("-Xmx");
    assertThat(Problem.from(new StackOverflowError())).hasMessageContaining("nested too deeply");
  }

  @Test
  void aProblemOfAnotherThreadKeepsItsMessage() {
    assertThat(Problem.from(new CompletionException(new Problem("no disk")))).hasMessage("no disk");
  }

  @Test
  void aVeryLongNameIsCutShort() {
    assertThat(Names.unknown("key", "source".repeat(100_000), List.of("name", "sources")))
        .hasSizeLessThan(300)
        .contains("did you mean \"sources\"?");
  }
}
