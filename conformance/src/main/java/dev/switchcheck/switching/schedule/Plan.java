package dev.switchcheck.switching.schedule;

import java.util.List;

/** A schedule spelled out by the model, from the first creation to the last clean-up. */
public record Plan(Schedule schedule, List<Move> moves) {
  /** Leaves out any step that the subject cannot take at that point. */
  public static Plan of(Schedule asked, Abilities abilities) {
    Schedule schedule =
        abilities.largestStack() == Abilities.ALL.largestStack()
            ? asked
            : asked.withAllStacks(stack -> stack.atMost(abilities.largestStack()));
    ScheduleModel model = new ScheduleModel(abilities, schedule::stackOf);
    schedule.steps().forEach(model::attempt);
    Schedule taken = schedule.withSteps(model.steps());
    return new Plan(taken, model.windDown());
  }

  public Move move(int index) {
    return moves.get(index);
  }

  /** The written moves up to the one that this move belongs to, clean-up included. */
  public List<Move> writtenThrough(int index) {
    int last = move(index).number();
    return moves.stream().filter(move -> !move.implied() && move.number() <= last).toList();
  }

  /** The schedule that ends with this move. */
  public Schedule through(int index) {
    return schedule.withSteps(writtenThrough(index).stream().map(Move::step).toList());
  }

  /** For example: step 3 (root resumes A). */
  public String describe(int index) {
    return "step " + move(index).number() + " (" + move(index).words() + ")";
  }
}
