package dev.switchcheck.bench;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Reply;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.protocol.TraceRecord;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Figure;
import dev.switchcheck.results.Figure.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One cell in a benchmark: its program, and what has been measured of it. */
final class BenchSubject implements AutoCloseable {
  /** The loops are compiled like the subject, so that link-time optimisation can inline it. */
  private static final Variant PROGRAM =
      Variant.of(List.of("supervisor"), "bench/task.c", "bench/measures.c");

  private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

  private enum Answer {
    NONE,
    MEASURED,
    REFUSED,
    WRONG_SUM
  }

  private final Map<Measure, Series> series = new EnumMap<>(Measure.class);
  private CellLabel label;
  private @Nullable Supervisor supervisor;

  /** Builds and starts the program. A problem with that becomes the result of every measure. */
  BenchSubject(Cell cell, Runners runners) {
    label = CellLabel.of(cell, runners.usesContainer(cell), "");
    if (!cell.isPorted()) {
      setAll(
          measure ->
              Series.without(State.UNSUPPORTED, "the manifest's archs do not list " + cell.arch()));
      return;
    }
    try {
      Builder builder = runners.builderFor(cell);
      label =
          CellLabel.of(cell, runners.usesContainer(cell), builder.installation(cell).emulator());
      supervisor = new Supervisor(builder.build(cell, PROGRAM));
      Adapter adapter = Adapter.of(supervisor.features());
      setAll(measure -> begin(measure, adapter));
    } catch (Problem e) {
      setAll(measure -> Series.without(State.ERROR, e.toString()));
    }
  }

  private void setAll(Function<Measure, Series> start) {
    for (Measure measure : Measure.values()) {
      series.put(measure, start.apply(measure));
    }
  }

  private Series begin(Measure measure, Adapter adapter) {
    return measure.needsSharedStacks() && !adapter.hasSharedStacks()
        ? Series.without(State.UNSUPPORTED, "the adapter has no shared stacks")
        : Series.begin(adapter.hasContexts() ? measure.noteForContexts() : "");
  }

  Series series(Measure measure) {
    return Objects.requireNonNull(series.get(measure));
  }

  /** Takes a sample in a fresh process. One that goes wrong voids the earlier ones. */
  void sample(Measure measure) {
    if (supervisor != null && series(measure).isMeasured()) {
      try {
        Reply reply = supervisor.exchange(measure.request(), true, TIME_LIMIT);
        series.put(measure, extend(series(measure), reply, supervisor));
      } catch (Problem e) {
        series.put(measure, Series.without(State.ERROR, e.toString()));
      }
    }
  }

  private static Series extend(Series earlier, Reply reply, Supervisor program) {
    boolean answered =
        reply.ending().kind() == Ending.Reason.STOPPED
            && reply.trace().size() == 1
            && reply.trace().get(0).size() == 2
            && reply.trace().get(0).kind() < Answer.values().length;
    if (!answered) {
      return Series.without(State.FAILED, death(reply.ending(), program));
    }
    TraceRecord entry = reply.trace().get(0);
    long amount = entry.word(0);
    return switch (Answer.values()[entry.kind()]) {
      case MEASURED -> earlier.with((double) amount / entry.word(1));
      case REFUSED ->
          amount == 0
              ? Series.without(
                  State.FAILED, "the adapter returned NULL for a coroutine or a shared stack")
              : Series.without(
                  State.UNSUPPORTED, "sc_create returned NULL with " + amount + " alive");
      case NONE, WRONG_SUM ->
          Series.without(State.FAILED, "a coroutine missed its turn or lost its locals");
    };
  }

  private static String death(Ending ending, Supervisor program) {
    List<String> lines = new ArrayList<>(List.of(ending.words()));
    lines.addAll(program.symbols().describeFrames(ending.frames()));
    lines.addAll(ending.lastWords());
    return String.join("\n", lines);
  }

  /** Figures are compared only within one build, in one place. */
  String build() {
    return label.setting();
  }

  /** {@code base} is the median that the ratio is to; 0 if there is none. */
  Figure figure(Measure measure, double base) {
    Series own = series(measure);
    return new Figure(
        label,
        measure.id(),
        measure.title(),
        measure.unit(),
        own.state(),
        own.message(),
        own.samples(),
        own.isMeasured() ? own.median() : null,
        own.samples().size() > 1 ? own.spread() : null,
        own.isMeasured() && base > 0 ? own.median() / base : null);
  }

  @Override
  public void close() {
    if (supervisor != null) {
      supervisor.close();
    }
  }
}
