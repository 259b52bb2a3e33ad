package dev.switchcheck.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * report.html: one page that needs no other file and no script.
 *
 * @param byBench whether the benchmark is new; the other half of the page is from an earlier run
 */
record HtmlReport(
    Optional<Digest> digest, Optional<Benchmark> benchmark, boolean byBench, Path out) {
  record Checks(
      Status verdict,
      String tally,
      String seeds,
      String title,
      List<List<Grid.Span>> headings,
      List<Row> rows,
      List<Card> cards,
      List<String> reasons,
      String entries) {}

  record Row(String check, List<Sign> signs) {}

  /** {@code card} is the id of the card that explains it, if one does. */
  record Sign(String status, String word, String tip, String card) {}

  record Card(
      String id,
      Status status,
      String verdict,
      String heading,
      String headline,
      String body,
      boolean open,
      List<Picture> picture) {}

  record Chart(String title, List<Bar> bars) {}

  /** {@code length} is a percentage of the longest. */
  record Bar(String subject, long length, String words, boolean measured, boolean broken) {}

  String render() {
    return Templates.fill(
        "report.html",
        Map.of(
            "byBench",
            byBench,
            "checks",
            digest.map(this::checks).stream().toList(),
            "bench",
            benchmark.map(HtmlReport::bench).stream().toList()));
  }

  private Checks checks(Digest digest) {
    List<Story> stories = new ArrayList<>(digest.stories());
    int leading = stories.size();
    stories.addAll(
        Story.ofBreaches(
            Stream.concat(digest.folded().stream(), digest.having(Status.KNOWN_FAILURE))));
    List<Card> cards = new ArrayList<>();
    Map<Result, String> cardOf = new HashMap<>();
    for (Story story : stories) {
      Card card = card(story, "result-" + (cards.size() + 1), cards.size() < leading);
      story.results().forEach(result -> cardOf.put(result, card.id()));
      cards.add(card);
    }
    Grid grid = digest.grid();
    List<Row> rows =
        grid.rows().stream()
            .map(
                row ->
                    new Row(
                        row.check(),
                        grid.columns().stream()
                            .map(column -> sign(row.results().get(column), cardOf))
                            .toList()))
            .toList();
    boolean empty = grid.columns().isEmpty();
    return new Checks(
        digest.verdict(),
        digest.tally(),
        digest.seeds(),
        empty ? "" : grid.title(),
        empty ? List.of() : grid.headings(),
        rows,
        cards,
        Stream.of(Status.SKIPPED, Status.UNSUPPORTED)
            .flatMap(status -> digest.reasons(status).stream())
            .toList(),
        KnownFailures.of(digest.run()));
  }

  private static Sign sign(@Nullable Result result, Map<Result, String> cardOf) {
    if (result == null) {
      return new Sign("absent", "", "not part of this run", "");
    }
    String tip = result.column() + ", tries: " + result.tries() + "\n" + result.headline();
    return new Sign(
        result.status().toString(),
        Mark.of(result.status()).word(),
        tip.strip(),
        cardOf.getOrDefault(result, ""));
  }

  private Card card(Story story, String id, boolean open) {
    Explanation text = new Explanation(story, out);
    List<Picture> picture =
        Stream.ofNullable(story.lead().failure())
            .map(Result.Failure::schedule)
            .filter(steps -> !steps.isEmpty())
            .map(Picture::of)
            .toList();
    return new Card(
        id,
        story.lead().status(),
        text.verdict(),
        text.heading(),
        story.lead().headline(),
        text.body().stripTrailing().stripIndent(),
        open,
        picture);
  }

  private static Map<String, Object> bench(Benchmark benchmark) {
    List<Map<String, Object>> builds =
        benchmark.byBuild().stream()
            .map(
                figures ->
                    Map.<String, Object>of(
                        "build",
                        figures.get(0).build(),
                        "caveat",
                        figures.get(0).caveat(),
                        "charts",
                        Benchmark.byMeasure(figures).stream().map(HtmlReport::chart).toList()))
            .toList();
    return Map.of("key", benchmark.key(), "builds", builds, "troubles", benchmark.troubles());
  }

  private static Chart chart(List<Figure> figures) {
    double longest = figures.stream().mapToDouble(HtmlReport::size).max().orElseThrow();
    return new Chart(
        figures.get(0).title(),
        figures.stream()
            .map(
                figure ->
                    new Bar(
                        figure.subject(),
                        longest == 0 ? 0 : Math.round(100 * size(figure) / longest),
                        figure.words(),
                        figure.median() != null,
                        figure.status() == Figure.State.FAILED
                            || figure.status() == Figure.State.ERROR))
            .toList());
  }

  private static double size(Figure figure) {
    return Objects.requireNonNullElse(figure.median(), 0.0);
  }
}
