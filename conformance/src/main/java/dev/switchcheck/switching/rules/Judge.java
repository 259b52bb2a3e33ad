package dev.switchcheck.switching.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.schedule.Schedule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One check's rule. */
@FunctionalInterface
public interface Judge {
  Judge NOTHING_MORE = (run, divergence) -> Optional.empty();

  /**
   * Looks for a breach.
   *
   * @param run only the observations that came before any divergence
   * @param divergence what ended the run early, which a judge may claim as its own
   */
  Optional<Finding> judge(Run run, Optional<Finding> divergence);

  /** The first breach among the observations of one kind. */
  static <T extends Observation> Judge each(
      Class<T> kind, BiFunction<Run, T, Optional<Finding>> rule) {
    return (run, divergence) -> {
      for (Observation seen : run.observations()) {
        Optional<Finding> finding =
            kind.isInstance(seen) ? rule.apply(run, kind.cast(seen)) : Optional.empty();
        if (finding.isPresent()) {
          return finding;
        }
      }
      return Optional.empty();
    };
  }

  /** Claims a divergence with one of these causes. */
  static Judge claiming(Finding.Cause... causes) {
    return (run, divergence) ->
        divergence.filter(d -> List.of(causes).contains(d.cause())).map(Finding::asRule);
  }

  /** Explains a crash with such an ending. It stays a crash, which another check may report. */
  static Judge explainingDeath(Predicate<Ending> applies, String explanation) {
    return (run, divergence) ->
        divergence
            .filter(found -> found.cause() == Finding.Cause.DEATH && applies.test(run.ending()))
            .map(death -> death.withDetail(explanation));
  }

  default Judge or(Judge other) {
    return (run, divergence) -> judge(run, divergence).or(() -> other.judge(run, divergence));
  }

  /** Ends the message of each breach with this line. */
  default Judge advising(String advice) {
    return (run, divergence) -> judge(run, divergence).map(found -> found.withDetail(advice));
  }

  /** Leaves the breaches in other schedules to other checks. */
  default Judge when(Predicate<Schedule> applies) {
    return (run, divergence) ->
        judge(run, divergence).filter(any -> applies.test(run.plan().schedule()));
  }

  /**
   * As {@link #when}, but other schedules still fail, so that a needless condition shrinks away.
   */
  default Judge ownedWhen(Predicate<Schedule> applies) {
    return (run, divergence) ->
        judge(run, divergence)
            .map(
                found ->
                    applies.test(run.plan().schedule())
                        ? found
                        : found.withCause(Finding.Cause.OTHER_RULE));
  }

  /** The breach of this rule in any lane; failing that, whatever ended the run early. */
  default Optional<Finding> verdict(List<Run> lanes) {
    List<Finding> findings = new ArrayList<>();
    for (Run lane : lanes) {
      Divergence divergence = Divergence.of(lane);
      judge(divergence.before(), divergence.finding())
          .or(divergence::finding)
          .ifPresent(findings::add);
    }
    return findings.stream().min(Comparator.comparing(Finding::cause));
  }
}
