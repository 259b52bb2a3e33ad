package dev.switchcheck.target;

import java.util.List;

/**
 * Floating-point control state, packed into the one word that arch.h reads and writes.
 *
 * @param calleeSaved whether the ABI makes a callee preserve it
 * @param standard the state in which a process starts
 * @param variableBits the bits that a schedule may flip, none of which makes ordinary code trap
 */
public record FpControl(
    boolean calleeSaved, long standard, List<Integer> variableBits, List<Field> fields) {

  /** One control register within the word. */
  public record Field(String name, int shift, long mask) {
    public long of(long state) {
      return (state >>> shift) & mask;
    }
  }

  /** The standard state with the nth variable bit flipped for each bit n of {@code flips}. */
  public long flipped(int flips) {
    long state = standard;
    for (int i = 0; i < variableBits.size(); i++) {
      state ^= ((flips >> i) & 1L) << variableBits.get(i);
    }
    return state;
  }
}
