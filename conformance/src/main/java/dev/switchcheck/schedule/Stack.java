package dev.switchcheck.schedule;

/**
 * The stack that a coroutine asks for. Coroutines that name one shared stack give the same size.
 *
 * @param offset how far a context's stack lies from a 64-byte boundary
 * @param shared the shared stack's index, or {@link #PRIVATE}
 */
public record Stack(int size, int offset, int shared) {
  public static final int PRIVATE = -1;
  public static final int SMALLEST = 16 * 1024;
  public static final int LARGEST = 8 << 20;
  public static final int MOST_SHARED = 16;
  public static final Stack USUAL = new Stack(64 * 1024, 0, PRIVATE);

  /** How much of the size asked for a library may keep for itself. */
  public static final int ALLOWANCE = 2048;

  /** Left free under every switch for the library's own frames, with room for printf. */
  public static final int HEADROOM = 14 * 1024;

  public static Stack sized(int size) {
    return new Stack(size, 0, PRIVATE);
  }

  public static Stack shared(int index, int size) {
    return new Stack(size, 0, index);
  }

  public boolean isShared() {
    return shared != PRIVATE;
  }
}
