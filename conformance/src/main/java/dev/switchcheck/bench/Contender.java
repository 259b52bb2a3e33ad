package dev.switchcheck.bench;

import dev.switchcheck.agent.Adapter;
import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Variant;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Figure;
import dev.switchcheck.report.Figure.State;
import dev.switchcheck.run.Runners;
import dev.switchcheck.supervisor.Ending;
import dev.switchcheck.supervisor.Entry;
import dev.switchcheck.supervisor.Reply;
import dev.switchcheck.supervisor.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One cell in a benchmark: its program, and what has been measured of it. */
final class Contender implements AutoCloseable {
  /** The loops are compiled like the subject, so that link-time optimisation can inline it. */
  private static final Variant PROGRAM =
      new Variant(
          List.of("supervisor"),
          List.of("bench/task.c", "bench/measures.c"),
          List.of(),
          List.of(),
          false);

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The order is that of scb_answer in task.h. */
  private enum Answer {
    NONE,
    MEASURED,
    REFUSED,
    STRAYED,
    NOT_PINNED,
    NO_RSS
  }

  private final Cell cell;
  private final String runner;
  private final Map<Measure, Series> series = new EnumMap<>(Measure.class);
  private String emulator = "";
  private @Nullable Supervisor supervisor;

  /** Builds and starts the program. A problem with that becomes the result of every measure. */
  Contender(Cell cell, Runners runners) {
    this.cell = cell;
    runner = runners.usesContainer(cell) ? "container" : "local";
    if (!cell.subject().archs().isEmpty() && !cell.subject().archs().contains(cell.arch())) {
      setAll(
          measure ->
              Series.without(State.UNSUPPORTED, "the manifest's archs do not list " + cell.arch()));
      return;
    }
    try {
      Builder builder = runners.builderFor(cell);
      emulator = builder.installation(cell).emulator();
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
    return measure.needsSharedStacks() && !adapter.abilities(cell.subject()).sharedStacks()
        ? Series.without(State.UNSUPPORTED, "the adapter has no shared stacks")
        : Series.begin(adapter.hasContexts() ? measure.noteForContexts() : "");
  }

  Series series(Measure measure) {
    return Objects.requireNonNull(series.get(measure));
  }

  /** Takes a sample in a fresh process. One that goes wrong voids the earlier ones. */
  void sample(Measure measure) {
    if (supervisor != null && series(measure).isMeasured()) {
      series.put(
          measure,
          extend(
              series(measure), supervisor.exchange(measure.request(), true, PATIENCE), supervisor));
    }
  }

  private static Series extend(Series earlier, Reply reply, Supervisor program) {
    boolean answered =
        reply.ending().kind() == Ending.Kind.STOPPED
            && reply.trace().size() == 1
            && reply.trace().get(0).size() == 2
            && reply.trace().get(0).kind() < Answer.values().length;
    if (!answered) {
      return Series.without(State.FAILED, death(reply.ending(), program));
    }
    Entry entry = reply.trace().get(0);
    long amount = entry.word(0);
    return switch (Answer.values()[entry.kind()]) {
      case MEASURED -> earlier.with((double) amount / entry.word(1));
      case REFUSED ->
          amount == 0
              ? Series.without(
                  State.FAILED, "the adapter returned NULL for a coroutine or a shared stack")
              : Series.without(
                  State.UNSUPPORTED, "sc_create returned NULL with " + amount + " alive");
      case NONE, STRAYED ->
          Series.without(State.FAILED, "a coroutine missed its turn or lost its locals");
      case NOT_PINNED -> Series.without(State.ERROR, "cannot pin a process to one core");
      case NO_RSS -> Series.without(State.ERROR, "cannot read /proc/self/smaps_rollup");
    };
  }

  private static String death(Ending ending, Supervisor program) {
    List<String> lines = new ArrayList<>(List.of(ending.words()));
    lines.addAll(program.symbols().describeFrames(ending.frames()));
    lines.addAll(ending.lastWords());
    return String.join("\n", lines);
  }

  /** Figures are compared only within one build, in one place. */
  List<Object> build() {
    return List.of(cell.arch(), cell.compiler(), cell.opt(), runner, emulator);
  }

  /** {@code base} is the median that the ratio is to; 0 if there is none. */
  Figure figure(Measure measure, double base) {
    Series own = series(measure);
    return new Figure(
        cell.subject().name(),
        cell.arch().name(),
        cell.compiler().toString(),
        cell.opt().toString(),
        runner,
        emulator.isEmpty() ? null : emulator,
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
