package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Run;
import dev.switchcheck.schedule.Schedule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One check's rule. */
@FunctionalInterface
public interface Judge {
  Judge NOTHING_MORE = (run, derailment) -> Optional.empty();

  /**
   * Looks for a breach.
   *
   * @param run only the observations that came before any derailment
   * @param derailment what ended the run early, which a judge may claim as its own
   */
  Optional<Finding> judge(Run run, Optional<Finding> derailment);

  /** The first breach among the observations of one kind. */
  static <T extends Observation> Judge each(
      Class<T> kind, BiFunction<Run, T, Optional<Finding>> rule) {
    return (run, derailment) -> {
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

  /** Claims a derailment with one of these causes. */
  static Judge claiming(Finding.Cause... causes) {
    return (run, derailment) ->
        derailment.filter(d -> List.of(causes).contains(d.cause())).map(Finding::asRule);
  }

  default Judge or(Judge other) {
    return (run, derailment) -> judge(run, derailment).or(() -> other.judge(run, derailment));
  }

  /** Leaves the breaches in other schedules to other checks. */
  default Judge when(Predicate<Schedule> applies) {
    return (run, derailment) ->
        judge(run, derailment).filter(any -> applies.test(run.plan().schedule()));
  }

  /** The breach of this rule in any lane; failing that, whatever ended the run early. */
  default Optional<Finding> verdict(List<Run> lanes) {
    List<Finding> findings = new ArrayList<>();
    for (Run lane : lanes) {
      Derailment derailment = Derailment.of(lane);
      judge(derailment.before(), derailment.finding())
          .or(derailment::finding)
          .ifPresent(findings::add);
    }
    return findings.stream().min(Comparator.comparing(Finding::cause));
  }
}
