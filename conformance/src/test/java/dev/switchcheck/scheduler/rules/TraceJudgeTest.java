package dev.switchcheck.scheduler.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Endings;
import dev.switchcheck.scheduler.script.Script;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scheduler's model and the comparison of hooks, on traces that are written out here. */
class TraceJudgeTest {
  /** A byte of poll events for each end: the read end of P1 has input. */
  private static final long P1_READABLE = 1;

  /**
   * Events are separated by slashes. Each is its kind, a step's index (a task's, for STARTED and
   * FINISHED), then any of t=MS, value=N, detail=N and ready.
   */
  private static String verdict(String steps, String events, Ending.Reason reason) {
    Script script = Script.parse(steps);
    List<Event> trace = new ArrayList<>();
    long time = 0;
    for (String event : events.split(" / ")) {
      List<String> words = List.of(event.split(" "));
      Event.Kind kind = Event.Kind.valueOf(words.get(0));
      int index = Integer.parseInt(words.get(1));
      boolean ofTask = kind == Event.Kind.STARTED || kind == Event.Kind.FINISHED;
      time = number(words, "t=", time / Event.MS) * Event.MS;
      trace.add(
          new Event(
              kind,
              ofTask ? index : script.steps().get(index).task(),
              index,
              time,
              words.contains("ready") ? P1_READABLE : 0,
              number(words, "value=", 0),
              0,
              number(words, "detail=", 0)));
    }
    return TraceJudge.verdict(new Trace(script, trace, Endings.of(reason)))
        .map(TraceJudge.TraceFinding::headline)
        .orElse("holds");
  }

  private static long number(List<String> words, String key, long usual) {
    return words.stream()
        .filter(word -> word.startsWith(key))
        .mapToLong(word -> Long.parseLong(word.substring(key.length())))
        .findFirst()
        .orElse(usual);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A sleeps 5ms | CALLED 0 / RETURNED 0 t=5 | holds
          A sleeps 5ms | CALLED 0 / RETURNED 0 t=4 | early wake-up
          A sleeps 5ms | CALLED 0 / IDLE 0 value=100000 / RETURNED 0 t=100 | holds
          A sleeps 5ms | CALLED 0 / IDLE 0 value=900000 / RETURNED 0 t=900 | "A sleeps 5ms" was left waiting
          A yields | CALLED 0 / RETURNED 0 / RETURNED 0 | "A yields" returned twice
          A yields | STARTED 0 | task A started without being spawned, or twice
          A waits on C1 for 9ms | CALLED 0 / RETURNED 0 t=9 | holds
          A waits on C1 for 9ms | CALLED 0 / RETURNED 0 t=1 value=1 | spurious wake-up
          A polls P1r in for 9ms | CALLED 0 ready / RETURNED 0 ready value=1 detail=1 | holds
          A polls P1r in for 9ms | CALLED 0 ready / RETURNED 0 ready t=9 | "A polls P1r in for 9ms" timed out
          A polls P1r in for 9ms | CALLED 0 / RETURNED 0 value=1 detail=1 | "A polls P1r in for 9ms" gave POLLIN
          A polls P1r in for 9ms | CALLED 0 ready / RETURNED 0 ready value=2 detail=1 | "A polls P1r in for 9ms" returned 2
          A writes P1w 4B / A reads P1r 9B | CALLED 0 / RETURNED 0 value=4 / CALLED 1 / RETURNED 1 value=4 detail=4 | holds
          A writes P1w 4B / A reads P1r 9B | CALLED 0 / RETURNED 0 value=4 / CALLED 1 / RETURNED 1 value=4 detail=3 | wrong bytes
          A calls usleep 7ms | PLAIN_RETURNED 0 / PLAIN_WAITS 0 value=7 / CALLED 0 / RETURNED 0 t=7 | holds
          A calls usleep 7ms | PLAIN_RETURNED 0 / PLAIN_WAITS 0 value=7 / CALLED 0 / RETURNED 0 t=2 | "A calls usleep 7ms" took 2ms
          A calls usleep 7ms | PLAIN_RETURNED 0 / CALLED 0 / RETURNED 0 value=-1 | "A calls usleep 7ms" returned -1
          """,
      quoteCharacter = '~')
  void oneTask(String steps, String events, String expected) {
    assertThat(
            verdict(
                steps,
                "STARTED 0 / " + events + " / FINISHED 0 / RUN_RETURNED 0",
                Ending.Reason.COMPLETED))
        .startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 0"})
  void aSignalMayWakeEitherWaiterButNotBoth(int woken, int other) {
    String steps = "A waits on C1 for 50ms / B waits on C1 for 50ms / C signals C1";
    String start =
        "STARTED 0 / CALLED 0 / STARTED 1 / CALLED 1 / STARTED 2 / CALLED 2 / RETURNED 2 / FINISHED 2 / RETURNED %d value=1 / RETURNED %d "
            .formatted(woken, other);
    String end = " / FINISHED 0 / FINISHED 1 / RUN_RETURNED 0";

    assertThat(verdict(steps, start + "t=50" + end, Ending.Reason.COMPLETED)).isEqualTo("holds");
    assertThat(verdict(steps, start + "value=1" + end, Ending.Reason.COMPLETED))
        .startsWith("spurious wake-up");
  }

  @Test
  void aTraceWithoutItsEndIsNoPass() {
    assertThat(
            verdict(
                "A yields", "STARTED 0 / CALLED 0 / RETURNED 0 / FINISHED 0", Ending.Reason.EXITED))
        .startsWith("the process exited with status 0");
    assertThat(
            verdict(
                "A sleeps 5ms", "STARTED 0 / CALLED 0 / RUN_RETURNED 0", Ending.Reason.COMPLETED))
        .contains("was abandoned");
  }
}
