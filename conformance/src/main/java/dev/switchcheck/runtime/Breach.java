package dev.switchcheck.runtime;

/** Ends the judging of a trace at the first rule that it breaks. The message is the headline. */
final class Breach extends Exception {
  @SuppressWarnings("AnnotateFormatMethod") // The annotation forbids a format chosen at run time.
  Breach(String format, Object... values) {
    super(format.formatted(values), null, false, false);
  }
}
