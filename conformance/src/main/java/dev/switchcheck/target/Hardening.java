package dev.switchcheck.target;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How programs are hardened on an architecture.
 *
 * @param noteOrExecutableStack whether GNU ld may make the stack executable for an object that has
 *     no stack note
 * @param propertyNotes absent where objects make no claims about control flow
 */
public record Hardening(
    boolean noteOrExecutableStack, Set<Feature> features, @Nullable Notes propertyNotes) {
  public Optional<Notes> notes() {
    return Optional.ofNullable(propertyNotes);
  }

  /** A protection of control flow. */
  public enum Feature {
    BTI,
    PAC,
    CET,
    GCS;

    public boolean isShadowStack() {
      return this == CET || this == GCS;
    }
  }

  /**
   * The property notes by which an object claims to be ready for those protections.
   *
   * @param flag makes a compiler write protected code, and the note
   * @param property the type of the property, whose lowest bit claims landing pads
   * @param claim the name of that bit
   * @param shadowStackClaim the bit that claims support for shadow stacks
   * @param usualPad the mnemonic that starts a function
   * @param pads the first four bytes of whatever a call through the PLT may land on
   * @param directCalls the types of the relocations that call or jump to a symbol
   */
  public record Notes(
      String flag,
      long property,
      String claim,
      int shadowStackClaim,
      String usualPad,
      Set<Long> pads,
      Set<Integer> directCalls) {
    /** The flag without its value. */
    public String option() {
      return flag.substring(0, flag.indexOf('='));
    }
  }
}
