package dev.switchcheck.switching.schedule;

/** Numbers and names of those who run: up to four roots, one for each thread, then coroutines. */
public final class Actors {
  public static final int NONE = -1;
  public static final int ROOT = 0;
  public static final int ROOTS = 4;
  public static final int FIRST_COROUTINE = ROOTS;
  public static final int LIMIT = 2048;

  /** How many coroutines every library must be able to hold at once. */
  public static final int LEAST_CAPACITY = 64;

  private static final int LETTERS = 26;

  private Actors() {}

  public static boolean isRoot(int actor) {
    return actor < ROOTS;
  }

  /** Roots are root, root2 and so on; coroutines are A to Z, then AA. */
  public static String name(int actor) {
    if (isRoot(actor)) {
      return actor == ROOT ? "root" : "root" + (actor + 1);
    }
    StringBuilder name = new StringBuilder();
    for (int rest = actor - ROOTS; rest >= 0; rest = rest / LETTERS - 1) {
      name.insert(0, (char) ('A' + rest % LETTERS));
    }
    return name.toString();
  }

  /** For use in a sentence: "the root", "coroutine A". */
  public static String title(int actor) {
    return actor == ROOT ? "the root" : (isRoot(actor) ? "" : "coroutine ") + name(actor);
  }

  public static String stackName(int sharedStack) {
    return "S" + (sharedStack + 1);
  }
}
