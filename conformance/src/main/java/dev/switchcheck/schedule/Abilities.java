package dev.switchcheck.schedule;

/** What a subject lets a schedule do. */
public record Abilities(int nesting, boolean transfer, boolean sharedStacks, boolean migration) {
  /** The longest chain of resumes that is ever tried. */
  public static final int DEEPEST = 1024;

  public static final Abilities ALL = new Abilities(DEEPEST, true, true, true);

  public Abilities withoutSharedStacks() {
    return new Abilities(nesting, transfer, false, migration);
  }
}
