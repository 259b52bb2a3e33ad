package dev.switchcheck.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The statistics of a benchmark. */
class SeriesTest {
  @Test
  void anOutlierMovesNeitherMedianNorSpread() {
    Series series = Series.begin("").with(1000).with(9).with(10).with(8).with(11);
    assertThat(series.median()).isEqualTo(10);
    assertThat(series.spread()).isEqualTo(0.2);
  }

  @Test
  void anEvenCountIsInterpolated() {
    Series series = Series.begin("").with(30).with(10);
    assertThat(series.median()).isEqualTo(20);
    assertThat(series.spread()).isEqualTo(0.5);
  }
}
