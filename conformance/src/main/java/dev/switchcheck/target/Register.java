package dev.switchcheck.target;

/**
 * A callee-saved register, or one half of a vector register. Each has a 64-bit slot in the probe.
 *
 * @param mask the bits of that slot which it holds
 * @param place its index among the registers of a signal's context; -1 unless it is an integer
 * @param variable how a C program keeps a value in it
 */
public record Register(String name, Bank kind, long mask, int place, Declaration variable) {
  /**
   * A register variable, for {@code --emit-c}.
   *
   * @param name as the compiler knows it; empty if it cannot be a variable
   * @param constraint for an operand of inline assembly
   * @param load if it cannot be a variable, the instruction that sets it from an operand
   * @param store if it cannot be read as a variable, the instruction that copies it to an operand
   */
  public record Declaration(String name, String constraint, String load, String store) {}

  /** How the probe moves it. */
  public enum Bank {
    INTEGER,
    FLOAT,
    VECTOR,
    /** A field of a condition register. */
    CONDITION
  }

  public boolean floating() {
    return kind == Bank.FLOAT || kind == Bank.VECTOR;
  }
}
