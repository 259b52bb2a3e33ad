package dev.switchcheck.check;

/** How sure it is that a failure is about the check that met it. results.json stores the number. */
public final class Specificity {
  /** The run broke down for a reason that another check is about. */
  public static final int INCIDENTAL = 0;

  /** A crash, hang or exit, in the check that is most likely about its cause. */
  public static final int LIKELY = 1;

  /** The check's own rule was broken. */
  public static final int EXACT = 2;

  /** The subject died in a constructor, so no check could begin. No known failure covers that. */
  public static final int AT_START_UP = 3;

  private Specificity() {}
}
