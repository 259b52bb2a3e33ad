package dev.switchcheck.switching.agent;

/**
 * The values that the agent puts in registers and frames, as sca_value in plan.h makes them. The
 * low 32 bits alone are unique, and tell the lane, the step and the slot.
 */
public final class Values {
  public static final int REGISTER = 0;
  public static final int ARGUMENT = 64;
  public static final int TOKEN = 65;
  public static final int THREAD_LOCAL = 66;
  public static final int EXCEPTION = 67;
  public static final int LAZY_SAVE = 68;
  public static final int MARKER = 72;
  public static final int POKED = 76;
  public static final int BASE = 88;
  public static final int LOCAL = 96;
  public static final int FRAME = 256;

  public static final long UNWRITTEN = 0xa5a5a5a5a5a5a5a5L;
  public static final long FREED = 0xdfdfdfdfdfdfdfdfL;
  public static final long SIGNAL_FRAME = 0x9696969696969696L;
  public static final long FILL = 0xc7c7c7c7c7c7c7c7L;
  public static final long FENCE = 0xfbfbfbfbfbfbfbfbL;

  private static final int SALT = 0x85a308d3;
  private static final int MULTIPLIER = 0x9e3779b1;
  private static final int INVERSE = 0x0e8b2f51;
  private static final int STEP_BITS = 17;
  private static final int SLOTS = 1 << 13;

  /** What a value was made from. {@code step} is a move's index, or for an argument its actor. */
  public record Origin(int lane, int step, int slot) {}

  private Values() {}

  public static long of(int lane, int actor, int step, int slot) {
    int shortSlot = slot < SLOTS ? slot : slot % SLOTS | SLOTS / 2;
    int low = mix(lane << 30 | shortSlot << STEP_BITS | (slot == ARGUMENT ? actor : step));
    return (long) mix(low ^ (actor << 20 | slot)) << Integer.SIZE | Integer.toUnsignedLong(low);
  }

  private static int mix(int bits) {
    int mixed = (bits + SALT) * MULTIPLIER;
    return mixed ^ mixed >>> 16;
  }

  private static int unmix(int bits) {
    return (bits ^ bits >>> 16) * INVERSE - SALT;
  }

  /** Any word decodes to something. A slot far up in a large frame needs all 64 bits. */
  public static Origin originOf(long value) {
    int packed = unmix((int) value);
    int slot = packed >>> STEP_BITS & (SLOTS - 1);
    int longSlot = (unmix((int) (value >>> Integer.SIZE)) ^ (int) value) & 0xfffff;
    boolean far = longSlot >= SLOTS && (longSlot % SLOTS | SLOTS / 2) == slot;
    return new Origin(packed >>> 30, packed & ((1 << STEP_BITS) - 1), far ? longSlot : slot);
  }
}
