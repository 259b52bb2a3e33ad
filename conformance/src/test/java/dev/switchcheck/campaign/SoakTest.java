package dev.switchcheck.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.report.Examples;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class SoakTest {
  private static final Result PASS = Examples.pass("x86_64", "guard.private");

  private static Result breach(Status status) {
    return Examples.breach("x86_64", "guard.private", status, Specificity.EXACT, "broken");
  }

  /** Soaks one job until its results run out, as Ctrl-C would end it. Gives the sum so far. */
  static List<Result> soak(Iterator<Result> rounds, List<Long> seeds) {
    AtomicReference<List<Result>> soFar = new AtomicReference<>();
    try {
      return Soak.parse("1h")
          .run(
              SearchBudget.usual(1),
              budget -> {
                seeds.add(budget.seed());
                return List.of(rounds.next());
              },
              soFar::set);
    } catch (java.util.NoSuchElementException interrupted) {
      return soFar.get();
    }
  }

  @Test
  void addsRoundsWithFreshSeedsAndStopsAtAFailure() {
    List<Long> seeds = new ArrayList<>();

    Result sum = soak(List.of(PASS, PASS, breach(Status.FAIL), PASS).iterator(), seeds).get(0);

    assertThat(seeds).hasSize(3).doesNotHaveDuplicates();
    assertThat(sum.status()).isEqualTo(Status.FAIL);
    assertThat(sum.seed()).isEqualTo("" + seeds.get(2));
    assertThat(sum.tries()).isEqualTo(3 * PASS.tries());
  }

  @Test
  void aWarningKeepsTheSeedOfItsOwnRound() {
    List<Long> seeds = new ArrayList<>();

    Result sum = soak(List.of(PASS, breach(Status.WARN), PASS).iterator(), seeds).get(0);

    assertThat(sum.status()).isEqualTo(Status.WARN);
    assertThat(sum.seed()).isEqualTo("" + seeds.get(1));
  }

  @Test
  void doesNotRepeatARunInWhichNothingRan() {
    List<Long> seeds = new ArrayList<>();

    soak(List.of(PASS.with(Status.UNSUPPORTED, ""), PASS).iterator(), seeds);

    assertThat(seeds).hasSize(1);
  }
}
