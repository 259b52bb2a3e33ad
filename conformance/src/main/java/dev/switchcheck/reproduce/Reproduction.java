package dev.switchcheck.reproduce;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Driver;
import dev.switchcheck.switching.ScheduleAttempt;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.ScheduleDriver;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import java.util.Optional;

/**
 * A replay file's schedule, and how it goes in one cell today.
 *
 * @param finding absent if the failure no longer happens
 */
public record Reproduction(
    String check,
    ScheduleCheck schedules,
    Executable executable,
    Adapter adapter,
    Plan plan,
    Ending ending,
    Optional<Finding> finding) {

  /** Runs the file's schedule once, in a fresh process. */
  public static Reproduction of(Check check, ReplayFile file, CheckContext context) {
    if (check.procedure() instanceof CaseCheck<?> cases) {
      try (Driver<?> opened = cases.open(context)) {
        if (opened instanceof ScheduleDriver driver) {
          ScheduleAttempt attempt = driver.runAlone(driver.parse(file));
          return new Reproduction(
              check.id(),
              driver.check(),
              driver.executable(),
              driver.adapter(),
              attempt.run().plan(),
              attempt.ending(),
              attempt.finding());
        }
      }
    }
    throw new Problem(check.id() + " runs no schedule of switches");
  }

  Cell cell() {
    return executable.toolchain().cell();
  }

  RunConditions conditions() {
    return plan.schedule().conditions();
  }

  boolean watches(Watch watch) {
    return schedules.watched().contains(watch);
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
