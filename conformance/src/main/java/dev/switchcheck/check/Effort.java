package dev.switchcheck.check;

/** How hard to search: how many random schedules, of about what length, from which seed. */
public record Effort(long seed, int tries, int length) {
  public static final int USUAL_TRIES = 1000;
  public static final int USUAL_LENGTH = 40;

  public static Effort usual(long seed) {
    return new Effort(seed, USUAL_TRIES, USUAL_LENGTH);
  }
}
