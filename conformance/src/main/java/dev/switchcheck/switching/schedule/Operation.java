package dev.switchcheck.switching.schedule;

/** What a step does. */
public enum Operation {
  RESUME("resumes", "resume"),
  YIELD("yields", "yield"),
  TRANSFER("transfers to", "transfer"),
  FINISH("finishes", "resume"),
  CREATE("creates", "create"),
  DESTROY("destroys", "destroy"),
  /** Uses all of the stack that was asked for. */
  FILL("fills its stack", "fill"),
  /** Writes downwards until it meets the guard, and carries on as if it had not. */
  OVERFLOW("overflows", "overflow"),
  /** Lets another thread take the next steps. */
  HAND_OVER("hands over to", "hand-over"),
  RETIRE("ends its thread", "exit"),
  OPEN_STACK("creates shared stack", "create"),
  CLOSE_STACK("destroys shared stack", "destroy");

  private final String verb;
  private final String call;

  Operation(String verb, String call) {
    this.verb = verb;
    this.call = call;
  }

  public String verb() {
    return verb;
  }

  /** The call that an actor is inside while this step keeps it waiting. */
  public String call() {
    return call;
  }

  public boolean switches() {
    return compareTo(FINISH) <= 0;
  }

  /** Whether it can stand in a schedule; the model adds the others. */
  public boolean isWritten() {
    return compareTo(HAND_OVER) <= 0;
  }

  public boolean hasTarget() {
    return switch (this) {
      case YIELD, FINISH, FILL, OVERFLOW, RETIRE -> false;
      default -> true;
    };
  }
}
