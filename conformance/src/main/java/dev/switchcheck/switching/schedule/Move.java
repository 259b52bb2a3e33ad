package dev.switchcheck.switching.schedule;

/**
 * A step as the model expects it to go.
 *
 * @param number the written step that it is or belongs to, from 1
 * @param implied whether the model added it in order to carry that step out
 * @param next who runs afterwards
 * @param stack the stack that the step creates, fills or switches to
 * @param evicted whose live bytes must leave that stack first, or {@link Actors#NONE}
 * @param departure the index of the move at which {@code next} stopped running, or {@link #ENTRY}
 * @param nesting the length of the chain of resumes afterwards
 */
public record Move(
    Step step,
    int number,
    boolean implied,
    int actor,
    int next,
    StackSpec stack,
    int evicted,
    int departure,
    int nesting) {
  public static final int ENTRY = -1;

  public Operation operation() {
    return step.operation();
  }

  public boolean enters() {
    return operation().switches() && departure == ENTRY;
  }

  /** For example: root resumes A. */
  public String words() {
    String target =
        switch (operation()) {
          case OPEN_STACK, CLOSE_STACK -> " " + Actors.stackName(step.target());
          default -> operation().hasTarget() ? " " + Actors.name(step.target()) : "";
        };
    return Actors.name(actor) + " " + operation().verb() + target;
  }
}
