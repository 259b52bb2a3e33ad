package dev.switchcheck.report;

import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.Figure;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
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
    Optional<ReportOutline> outline, Optional<Benchmark> benchmark, boolean byBench, Path out) {
  record Checks(
      Status verdict,
      String tally,
      String seeds,
      String title,
      List<List<Grid.Span>> headings,
      List<SignRow> rows,
      List<Card> cards,
      List<String> reasons,
      String entries) {}

  record SignRow(String check, List<Sign> signs) {}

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
      List<ScheduleDiagram> picture) {}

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
            outline.map(this::checks).stream().toList(),
            "bench",
            benchmark.map(BenchmarkTable::new).map(HtmlReport::bench).stream().toList()));
  }

  private Checks checks(ReportOutline outline) {
    List<ResultGroup> groups = new ArrayList<>(outline.groups());
    int leading = groups.size();
    groups.addAll(
        ResultGroup.ofBreaches(
            Stream.concat(outline.folded().stream(), outline.having(Status.KNOWN_FAILURE))));
    List<Card> cards = new ArrayList<>();
    Map<Result, String> cardOf = new HashMap<>();
    for (ResultGroup group : groups) {
      Card card =
          card(outline.explain(group, out), "result-" + (cards.size() + 1), cards.size() < leading);
      group.results().forEach(result -> cardOf.put(result, card.id()));
      cards.add(card);
    }
    Grid grid = outline.grid();
    List<SignRow> rows =
        grid.rows().stream()
            .map(
                row ->
                    new SignRow(
                        row.check(),
                        grid.columns().stream()
                            .map(column -> sign(row.results().get(column), cardOf))
                            .toList()))
            .toList();
    boolean empty = grid.columns().isEmpty();
    return new Checks(
        outline.verdict(),
        outline.tally(),
        outline.seeds(),
        empty ? "" : grid.title(),
        empty ? List.of() : grid.headings(),
        rows,
        cards,
        Stream.of(Status.SKIPPED, Status.UNSUPPORTED)
            .flatMap(status -> outline.reasons(status).stream())
            .toList(),
        KnownFailureHint.of(outline.run()));
  }

  private static Sign sign(@Nullable Result result, Map<Result, String> cardOf) {
    if (result == null) {
      return new Sign("absent", "", "not part of this run", "");
    }
    String tip = result.cell() + ", tries: " + result.tries() + "\n" + result.headline();
    return new Sign(
        result.status().toString(),
        StatusMark.of(result.status()).word(),
        tip.strip(),
        cardOf.getOrDefault(result, ""));
  }

  private static Card card(Explanation text, String id, boolean open) {
    ResultGroup group = text.group();
    List<ScheduleDiagram> picture =
        Stream.ofNullable(group.lead().failure())
            .map(Result.Failure::schedule)
            .filter(steps -> !steps.isEmpty())
            .map(ScheduleDiagram::of)
            .toList();
    return new Card(
        id,
        group.lead().status(),
        text.verdict(),
        text.heading(),
        group.lead().headline(),
        text.body().stripTrailing().stripIndent(),
        open,
        picture);
  }

  private static Map<String, Object> bench(BenchmarkTable benchmark) {
    List<Map<String, Object>> builds =
        benchmark.byBuild().stream()
            .map(
                figures ->
                    Map.<String, Object>of(
                        "build",
                        figures.get(0).cell().setting(),
                        "caveat",
                        BenchmarkTable.caveat(figures.get(0)),
                        "charts",
                        BenchmarkTable.byMeasure(figures).stream().map(HtmlReport::chart).toList()))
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
                        BenchmarkTable.words(figure),
                        figure.median() != null,
                        figure.status() == Figure.State.FAILED
                            || figure.status() == Figure.State.ERROR))
            .toList());
  }

  private static double size(Figure figure) {
    return Objects.requireNonNullElse(figure.median(), 0.0);
  }
}
