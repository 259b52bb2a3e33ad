package dev.switchcheck.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Outcome.Held;
import org.junit.jupiter.api.Test;

class OutcomeTest {
  @Test
  void passesAddTheirTriesAndSayEachRemarkOnce() {
    Held all =
        Held.UNTRIED
            .and(new Held(2, "no transfers; no nesting"))
            .and(new Held(3, ""))
            .and(new Held(4, "no nesting"))
            .remarking("no GCS");

    assertThat(all).isEqualTo(new Held(9, "no transfers; no nesting; no GCS"));
  }
}
