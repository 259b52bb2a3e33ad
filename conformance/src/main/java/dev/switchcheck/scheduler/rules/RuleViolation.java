package dev.switchcheck.scheduler.rules;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends the judging of a trace at the first rule that it breaks. The message is the headline. */
final class RuleViolation extends Exception {
  private @Nullable Expectation expectation;

  @SuppressWarnings("AnnotateFormatMethod") // The annotation forbids a format chosen at run time.
  RuleViolation(String format, Object... values) {
    super(format.formatted(values), null, false, false);
  }

  RuleViolation expecting(Expectation expected) {
    expectation = expected;
    return this;
  }

  Optional<Expectation> expectation() {
    return Optional.ofNullable(expectation);
  }
}
