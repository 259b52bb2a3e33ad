package dev.switchcheck.check;

/** How hard to search: how many random schedules, of about what length, from which seed. */
public record SearchBudget(long seed, int tries, int length) {
  public static final int USUAL_TRIES = 300;
  public static final int USUAL_LENGTH = 40;

  public static SearchBudget usual(long seed) {
    return new SearchBudget(seed, USUAL_TRIES, USUAL_LENGTH);
  }
}
