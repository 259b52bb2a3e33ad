package dev.switchcheck.switching;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import java.util.Set;

/** Random schedules with these features, for a subject with these abilities. */
public record ScheduleMix(Set<ScheduleFeature> features, Abilities abilities)
    implements CaseMix<Schedule> {
  public boolean has(ScheduleFeature feature) {
    return features.contains(feature);
  }

  @Override
  public Class<Schedule> caseType() {
    return Schedule.class;
  }
}
