package dev.switchcheck.report;

import dev.switchcheck.results.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Results that say the same, told once by the first of them. */
record ResultGroup(List<Result> results) {
  /** Groups the results by {@code sameness}, in the order of their first appearance. */
  static List<ResultGroup> group(Stream<Result> results, Function<Result, Object> sameness) {
    return results
        .collect(Collectors.groupingBy(sameness, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(ResultGroup::new)
        .toList();
  }

  /** One breach of one check, whatever the cell, the addresses and the measured amounts. */
  static List<ResultGroup> ofBreaches(Stream<Result> results) {
    return group(
        results,
        result ->
            List.of(
                result.subject(),
                result.check(),
                result.status(),
                result.headline().replaceAll("0x\\p{XDigit}+|\\b(only|about) \\d+", "")));
  }

  Result lead() {
    return results.get(0);
  }

  List<String> checks() {
    return results.stream().map(Result::check).distinct().toList();
  }

  /** The check's id, or the number of checks. */
  String topic() {
    return checks().size() == 1 ? lead().check() : "in " + checks().size() + " checks";
  }

  List<String> otherCells() {
    return results.stream()
        .map(Result::failingCell)
        .distinct()
        .skip(1)
        .map(
            column ->
                column.subject().equals(lead().subject()) ? column.build() : column.toString())
        .toList();
  }
}
