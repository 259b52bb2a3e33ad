package dev.switchcheck.reproduce;

import dev.switchcheck.agent.Adapter;
import dev.switchcheck.agent.Agent;
import dev.switchcheck.agent.Run;
import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Trials;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.supervisor.Ending;
import dev.switchcheck.supervisor.Supervisor;
import java.util.List;
import java.util.Optional;

/**
 * A replay file's schedule, and how it goes in one cell today.
 *
 * @param finding absent if the failure no longer happens
 */
public record Scene(
    String check,
    Trials trials,
    Executable executable,
    Adapter adapter,
    Plan plan,
    Ending ending,
    Optional<Finding> finding) {

  /** Runs the file's schedule once, in a fresh process. */
  public static Scene of(Check check, ReplayFile file, Cell cell, Builder builder) {
    Trials trials =
        check
            .procedure()
            .trialsOn(cell.arch())
            .orElseThrow(
                () ->
                    new Problem(
                        check.id() + " runs no schedule of switches to debug or to write as C"));
    Executable executable = builder.build(cell, trials.variant());
    try (Agent agent = new Agent(executable, trials.watched())) {
      Abilities abilities = agent.adapter().abilities(cell.subject());
      Plan plan = Plan.of(file.schedule(abilities), abilities);
      List<Run> lanes =
          agent.run(
              plan,
              true,
              Supervisor.PATIENCE,
              round ->
                  round.get(0).ending().kind() == Ending.Kind.COMPLETED
                      && trials.judge().verdict(round).isEmpty());
      return new Scene(
          check.id(),
          trials,
          executable,
          agent.adapter(),
          plan,
          lanes.get(0).ending(),
          trials.judge().verdict(lanes));
    }
  }

  Cell cell() {
    return executable.toolchain().cell();
  }

  Conditions conditions() {
    return plan.schedule().conditions();
  }

  boolean uses(Operation operation) {
    return plan.moves().stream().anyMatch(move -> move.operation() == operation);
  }

  /** The adapter function that carries out this move, if one does. */
  Optional<String> functionFor(Move move) {
    boolean contexts = adapter.hasContexts();
    return Optional.ofNullable(
        switch (move.operation()) {
          case RESUME, YIELD, TRANSFER ->
              contexts ? "sc_context_switch" : "sc_" + move.operation().call();
          case FINISH -> contexts ? "sc_context_switch" : null;
          case CREATE -> contexts ? "sc_context_make" : "sc_create";
          case DESTROY -> contexts ? null : "sc_destroy";
          case OPEN_STACK, CLOSE_STACK -> "sc_shared_stack_" + move.operation().call();
          default -> null;
        });
  }
}
