package dev.switchcheck.scheduler;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.Theme;
import java.util.Set;

/** Random scripts on one theme, for a scheduler with these features. */
public record ScriptMix(Theme theme, Set<SchedulerFeature> features) implements CaseMix<Script> {
  @Override
  public Class<Script> caseType() {
    return Script.class;
  }
}
