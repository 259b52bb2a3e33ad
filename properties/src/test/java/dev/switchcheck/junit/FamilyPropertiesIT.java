package dev.switchcheck.junit;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Label;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;

/**
 * One jqwik property for each family that has random cases. A property's label names its family.
 */
@AddLifecycleHook(value = FamilyDrivers.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
class FamilyPropertiesIT {
  /** Set by {@link FamilyDrivers} before each property. */
  List<FamilyDrivers.OpenCheck<?>> checks = List.of();

  java.util.Properties settings() {
    return System.getProperties();
  }

  @Provide
  Arbitrary<FamilyDrivers.Trial<?>> cases() {
    return Arbitraries.of(checks).flatMap(FamilyDrivers.OpenCheck::trials);
  }

  @Property
  @Label("schedule")
  void schedule(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("registers")
  void registers(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("alignment")
  void alignment(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("stack")
  void stack(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("fp")
  void fp(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("guard")
  void guard(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("shared-stack")
  void sharedStack(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("signal")
  void signal(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("unwind")
  void unwind(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("hardening")
  void hardening(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("thread")
  void thread(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }

  @Property
  @Label("runtime")
  void runtime(@ForAll("cases") FamilyDrivers.Trial<?> trial) {
    trial.assertHolds();
  }
}
