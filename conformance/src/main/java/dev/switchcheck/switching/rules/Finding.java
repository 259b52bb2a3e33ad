package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Run;
import java.util.List;
import java.util.stream.Stream;

/**
 * A broken rule.
 *
 * @param step the index of the move at which it showed
 * @param frames code addresses to name, innermost first
 */
public record Finding(
    int step,
    Cause cause,
    String headline,
    List<String> details,
    List<Long> frames,
    Symptom symptom) {
  Finding(int step, Cause cause, String headline, List<String> details, List<Long> frames) {
    this(step, cause, headline, details, frames, Symptom.Effect.NONE.of(0));
  }

  /** What kind of thing went wrong. All but the rules end a run, whichever check it serves. */
  public enum Cause {
    RULE,
    /** A rule that is another check's to report. */
    OTHER_RULE,
    WRONG_PLACE,
    STACK_CHANGED,
    LOCAL_CHANGED,
    /** Written just outside something that was allocated at creation, such as a stack. */
    OUT_OF_BOUNDS,
    MEMORY_DAMAGED,
    NOT_CREATED,
    DEATH
  }

  static Finding of(Observation seen, Cause cause, String headline, List<String> details) {
    return new Finding(seen.step(), cause, headline, details, List.of());
  }

  static Finding of(Observation seen, String headline, String... details) {
    return of(seen, Cause.RULE, headline, List.of(details));
  }

  static Finding mismatch(Run run, Observation seen, String headline, long expected, long found) {
    return mismatch(run, seen, headline, expected, found, -1);
  }

  static Finding mismatch(
      Run run, Observation seen, String headline, long expected, long found, long mask) {
    return of(seen, Cause.RULE, headline, ValueOrigins.compare(run, expected, found, mask));
  }

  Finding at(long pc) {
    return new Finding(step, cause, headline, details, List.of(pc), symptom);
  }

  Finding seenAs(Symptom other) {
    return new Finding(step, cause, headline, details, frames, other);
  }

  Finding seenAs(Symptom.Effect effect) {
    return seenAs(effect.of(0));
  }

  public Finding withDetail(String detail) {
    return new Finding(
        step,
        cause,
        headline,
        Stream.concat(details.stream(), Stream.of(detail)).toList(),
        frames,
        symptom);
  }

  /** The same facts as a breach of the check's own rule. */
  Finding asRule() {
    return withCause(Cause.RULE);
  }

  Finding withCause(Cause other) {
    return new Finding(step, other, headline, details, frames, symptom);
  }
}
