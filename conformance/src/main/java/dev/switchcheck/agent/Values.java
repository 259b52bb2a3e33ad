package dev.switchcheck.agent;

/** The values that the agent puts in registers and frames, as sca_value in program.h makes them. */
public final class Values {
  public static final int REGISTER = 0;
  public static final int ARGUMENT = 64;
  public static final int TOKEN = 65;
  public static final int THREAD_LOCAL = 66;
  public static final int EXCEPTION = 67;
  public static final int MARKER = 72;
  public static final int POKED = 76;
  public static final int LOCAL = 96;
  public static final int FRAME = 256;

  public static final long UNWRITTEN = 0xa5a5a5a5a5a5a5a5L;
  public static final long FREED = 0xdfdfdfdfdfdfdfdfL;
  public static final long SIGNAL_FRAME = 0x9696969696969696L;
  public static final long FILL = 0xc7c7c7c7c7c7c7c7L;
  public static final long FENCE = 0xfbfbfbfbfbfbfbfbL;

  static final long SALT = 0x243f6a8885a308d3L;
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;
  private static final long INVERSE = 0xf1de83e19937733dL;

  /** What a value was made from; {@code step} is a move's index. Any word decodes to something. */
  public record Origin(int lane, int actor, int step, int slot) {}

  private Values() {}

  public static long of(int lane, int actor, int step, int slot) {
    long packed = (long) lane << 56 | (long) slot << 32 | (long) actor << 20 | step;
    long mixed = (packed + SALT) * MULTIPLIER;
    return mixed ^ mixed >>> 32;
  }

  public static Origin originOf(long value) {
    long packed = (value ^ value >>> 32) * INVERSE - SALT;
    return new Origin(
        (int) (packed >>> 56),
        (int) (packed >>> 20 & 0xfff),
        (int) (packed & 0xfffff),
        (int) (packed >>> 32 & 0xffffff));
  }
}
