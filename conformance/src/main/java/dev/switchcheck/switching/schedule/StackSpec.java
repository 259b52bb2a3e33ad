package dev.switchcheck.switching.schedule;

/**
 * The stack that a coroutine asks for. Coroutines that name one shared stack give the same size.
 *
 * @param size unsigned; a negative one lies just below SIZE_MAX
 * @param offset how far a context's stack lies from a 64-byte boundary
 * @param shared the shared stack's index, or {@link #PRIVATE}
 */
public record StackSpec(long size, int offset, int shared) {
  public static final int PRIVATE = -1;
  public static final int SMALLEST = 16 * 1024;
  public static final int LARGEST = 8 << 20;
  public static final int MOST_SHARED = 16;
  public static final StackSpec USUAL = new StackSpec(64 * 1024, 0, PRIVATE);

  /** How much of the size asked for a library may keep for itself. */
  public static final int ALLOWANCE = 2048;

  /** Left free under every switch for the library's own frames, with room for printf. */
  public static final int HEADROOM = 14 * 1024;

  public static StackSpec sized(long size) {
    return new StackSpec(size, 0, PRIVATE);
  }

  public static StackSpec shared(int index, long size) {
    return new StackSpec(size, 0, index);
  }

  public boolean isShared() {
    return shared != PRIVATE;
  }

  /** A library may refuse such a size. */
  public boolean isExtreme() {
    return size < SMALLEST || size > LARGEST;
  }

  /** How much frames may take. */
  int room() {
    return (int) (exceeds(LARGEST) ? LARGEST : size) - HEADROOM;
  }

  public boolean exceeds(long limit) {
    return Long.compareUnsigned(size, limit) > 0;
  }

  StackSpec atMost(long limit) {
    return exceeds(limit) ? new StackSpec(limit, offset, shared) : this;
  }

  /** As replay files and C write it. */
  public String sizeWord() {
    return size >= 0 ? String.valueOf(size) : size == -1 ? "SIZE_MAX" : "SIZE_MAX-" + ~size;
  }
}
