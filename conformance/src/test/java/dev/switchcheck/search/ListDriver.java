package dev.switchcheck.search;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Endings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A driver whose cases are lists of numbers. It fails a process whose numbers so far are bad. */
final class ListDriver implements Driver<List<Integer>> {
  enum Verdict {
    HOLDS,
    BREAKS_RULE,
    CRASHES,
    HANGS
  }

  /** Judges all the numbers that a process has run, given the time limit. */
  BiFunction<List<Integer>, Duration, Verdict> subject;

  /** A case with this number in it counts as stepped. */
  static final Integer STEPPED = -2;

  List<List<Integer>> fixed = List.of();
  Map<String, String> knownHangs = Map.of();
  boolean random = true;
  boolean canJoin = true;
  int batchLimit = Integer.MAX_VALUE;
  int runsAlone;
  final List<Integer> casesPerProcess = new ArrayList<>();
  private final List<Integer> process = new ArrayList<>();

  ListDriver(Predicate<List<Integer>> bad) {
    subject = (numbers, limit) -> bad.test(numbers) ? Verdict.BREAKS_RULE : Verdict.HOLDS;
  }

  record ListAttempt(List<Integer> input, Verdict verdict) implements Attempt<List<Integer>> {
    @Override
    public Ending ending() {
      return Endings.of(verdict == Verdict.HANGS ? Ending.Reason.HUNG : Ending.Reason.COMPLETED);
    }

    @Override
    public String lastAction() {
      return "runs " + input.get(0);
    }

    @Override
    public int rounds() {
      return 1;
    }

    @Override
    public boolean failed() {
      return verdict != Verdict.HOLDS;
    }

    @Override
    public boolean isExact() {
      return verdict == Verdict.BREAKS_RULE;
    }

    @Override
    public Optional<String> whyInconclusive() {
      return Optional.of("too long to watch").filter(any -> input.contains(-1));
    }

    @Override
    public List<Integer> upToFailure() {
      return input;
    }

    @Override
    public Outcome.Broken explain(int tries, int shrunkFrom) {
      return new Outcome.Broken(
          tries,
          verdict + " " + input,
          Specificity.EXACT,
          "id",
          Optional.of(new Outcome.Counterexample(shrunkFrom, List.of(), List.of())));
    }

    @Override
    public List<String> timeline() {
      return List.of();
    }
  }

  @Override
  public List<List<Integer>> fixedCases() {
    return fixed;
  }

  @Override
  public Optional<CaseMix<List<Integer>>> mix() {
    return random ? Optional.of(() -> null) : Optional.empty();
  }

  @Override
  public List<String> remarks() {
    return List.of("a remark");
  }

  @Override
  public Attempt<List<Integer>> runAlone(List<Integer> input, Duration timeLimit) {
    runsAlone++;
    return new ListAttempt(input, subject.apply(input, timeLimit));
  }

  @Override
  public List<Attempt<List<Integer>>> runBatch(
      List<List<Integer>> inputs, boolean freshProcess, Duration timeLimit) {
    if (freshProcess) {
      process.clear();
      casesPerProcess.add(0);
    }
    List<Attempt<List<Integer>>> attempts = new ArrayList<>();
    for (List<Integer> input : inputs.subList(0, Math.min(inputs.size(), batchLimit))) {
      process.addAll(input);
      casesPerProcess.add(casesPerProcess.remove(casesPerProcess.size() - 1) + 1);
      attempts.add(new ListAttempt(input, subject.apply(process, timeLimit)));
    }
    return attempts;
  }

  @Override
  public List<Integer> parse(ReplayFile file) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int steps(List<Integer> input) {
    return input.size();
  }

  @Override
  public Iterator<List<Integer>> simpler(List<Integer> input) {
    return IntStream.range(0, input.size())
        .mapToObj(i -> Stream.concat(input.stream().limit(i), input.stream().skip(i + 1)).toList())
        .iterator();
  }

  @Override
  public List<Integer> normalized(List<Integer> input) {
    return input;
  }

  @Override
  public List<Integer> repeated(List<Integer> input, int rounds) {
    return Collections.nCopies(rounds, input).stream().flatMap(List::stream).toList();
  }

  @Override
  public Optional<List<Integer>> unstepped(List<Integer> input) {
    return Optional.of(input.stream().filter(number -> !number.equals(STEPPED)).toList())
        .filter(quick -> !quick.equals(input));
  }

  @Override
  public List<Integer> withConditionsOf(List<Integer> input, List<Integer> model) {
    return input;
  }

  @Override
  public Optional<List<Integer>> joined(List<Integer> earlier, List<Integer> later) {
    return Optional.of(Stream.concat(earlier.stream(), later.stream()).toList())
        .filter(any -> canJoin);
  }

  @Override
  public void close() {}
}
