package dev.switchcheck.switching.rules;

/**
 * How a small program can see a finding for itself, for {@code --emit-c}.
 *
 * @param index which register, field or move is meant, as the effect says
 */
public record Symptom(Effect effect, int index) {
  /** What the program looks at. */
  public enum Effect {
    /** Only the harness can see it. */
    NONE,
    /** The process crashes, exits or hangs, as the run's ending says. */
    DEATH,
    WRONG_PLACE,
    MOVED_SP,
    NOT_CREATED,
    ARGUMENT,
    /** The index is its slot in the table. */
    REGISTER,
    /** The index is its place among the fixed registers. */
    FIXED_REGISTER,
    ENTRY_ALIGNMENT,
    SWITCH_ALIGNMENT,
    /** Here and in the next, the index is the field's. */
    INITIAL_CONTROL,
    OWN_CONTROL,
    LOCALS,
    FRAMES,
    /** Past the end of a block from malloc that is no stack. */
    OVERRUN,
    FENCE_ABOVE,
    FENCE_BELOW,
    AFTER_FREE,
    BAD_FREE,
    LEAK,
    USABLE_STACK,
    /** The index is the number of bytes that it must have. */
    GUARD,
    /** The index is the move that first entered the shared stack. */
    ADDRESSES,
    MARKER_RESTORED,
    MARKER_SAVED,
    DEAD_BYTES_SAVED,
    BACKTRACE,
    INHERITED_EXCEPTIONS,
    CAUGHT_EXCEPTION,
    EXCEPTIONS_IN_FLIGHT;

    Symptom of(int index) {
      return new Symptom(this, index);
    }
  }
}
