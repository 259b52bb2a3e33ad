package dev.switchcheck.switching.schedule;

import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.subject.Manifest;

/**
 * What a subject lets a schedule do.
 *
 * @param largestStack unsigned; a schedule that asks for more gets this
 */
public record Abilities(
    int nesting, boolean transfer, boolean sharedStacks, boolean migration, long largestStack) {
  /** The longest chain of resumes that is ever tried. */
  public static final int DEEPEST = 1024;

  public static final Abilities ALL = new Abilities(DEEPEST, true, true, true, -1);

  public static Abilities of(Adapter adapter, Manifest manifest) {
    return new Abilities(
        adapter.hasContexts() ? DEEPEST : Math.min(manifest.maxNesting(), DEEPEST),
        adapter.hasContexts() || adapter.functions().contains("sc_transfer"),
        adapter.hasSharedStacks(),
        manifest.migration(),
        manifest.maxStackSize() == Integer.MAX_VALUE ? -1 : manifest.maxStackSize());
  }

  public Abilities withoutSharedStacks() {
    return new Abilities(nesting, transfer, false, migration, largestStack);
  }

  public Abilities withoutMigration() {
    return new Abilities(nesting, transfer, sharedStacks, false, largestStack);
  }
}
