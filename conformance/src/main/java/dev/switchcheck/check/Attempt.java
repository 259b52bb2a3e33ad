package dev.switchcheck.check;

import dev.switchcheck.agent.Run;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.schedule.Schedule;
import java.util.Optional;

/** One run of a schedule, and what its check made of it. */
record Attempt(Run run, Optional<Finding> finding) {
  boolean failed() {
    return finding.isPresent();
  }

  Finding fault() {
    return finding.orElseThrow();
  }

  Schedule schedule() {
    return run.plan().schedule();
  }

  boolean isExact() {
    return failed() && fault().cause() == Finding.Cause.RULE;
  }

  /** The schedule up to the step at which it failed, with any clean-up before that written out. */
  Schedule upToFailure() {
    return run.plan().through(fault().step());
  }
}
