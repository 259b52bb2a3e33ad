package dev.switchcheck.switching.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.StackLimit;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Register;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Each rule holds on the observations of a correct library, and names one wrong observation. */
class RulesTest {
  private static final String ROUND_TRIP =
      "root resumes A / A yields fp=1 / root resumes A / A finishes";
  private static final int A = Actors.FIRST_COROUTINE;

  private static FakeRun roundTrip() {
    return new FakeRun("aarch64", ROUND_TRIP);
  }

  @ParameterizedTest
  @FieldSource("dev.switchcheck.target.Architectures#ALL")
  void aCorrectLibraryBreaksNoRule(Architecture arch) {
    for (Check check : Catalog.ALL) {
      if (check.procedure() instanceof ScheduleCheck schedules) {
        assertThat(new FakeRun(arch.name(), ROUND_TRIP).verdict(schedules.judge()))
            .as(check.id())
            .isEqualTo("holds");
      }
    }
  }

  @Property(tries = 200, seed = "1")
  void anyWrongBitOfAnyRegisterIsNamedByItsOwnRule(
      @ForAll @IntRange(max = 99) int anyArch,
      @ForAll @IntRange(max = 99) int anyIndex,
      @ForAll @IntRange(max = 63) int anyBit) {
    Architecture arch = Architectures.ALL.get(anyArch % Architectures.ALL.size());
    int index = anyIndex % arch.calleeSaved().size();
    Register register = arch.calleeSaved().get(index);
    long bit = Long.lowestOneBit(register.mask()) << anyBit % Long.bitCount(register.mask());
    FakeRun run =
        new FakeRun(arch.name(), ROUND_TRIP)
            .changing(3, FakeRun.REGISTERS + index, value -> value ^ bit);

    assertThat(run.verdict(register.floating() ? RegisterRules.FLOATS : RegisterRules.INTEGERS))
        .startsWith("RULE: " + register.name() + " changed across yield in coroutine A");
    assertThat(run.verdict(register.floating() ? RegisterRules.INTEGERS : RegisterRules.FLOATS))
        .isEqualTo("holds");
  }

  @Property(tries = 200, seed = "1")
  void aValueTellsWhereItCameFrom(
      @ForAll @IntRange(max = 3) int lane,
      @ForAll @IntRange(max = 2047) int actor,
      @ForAll @IntRange(max = 99_999) int step,
      @ForAll @IntRange(max = 999_999) int slot) {
    int anyRegister = slot % Values.ARGUMENT;
    long in32Bits = Values.of(lane, actor, step, anyRegister) & 0xffff_ffffL;

    assertThat(Values.originOf(Values.of(lane, actor, step, slot)))
        .isEqualTo(new Values.Origin(lane, slot == Values.ARGUMENT ? actor : step, slot));
    assertThat(Values.originOf(in32Bits)).isEqualTo(new Values.Origin(lane, step, anyRegister));
  }

  @Test
  void aLeakedRegisterNamesItsOwner() {
    FakeRun run = roundTrip();
    run.changing(
        2, FakeRun.REGISTERS, value -> Values.of(0, A, run.moveOf(2), Values.REGISTER + 1));

    assertThat(run.verdict(RegisterRules.INTEGERS)).contains("what A put in x20 at step 2");
  }

  @Test
  void theEntryIsCheckedForItsArgumentAlignmentAndControlState() {
    assertThat(
            roundTrip()
                .changing(1, FakeRun.ARGUMENT, value -> value & 0xffff_ffffL)
                .verdict(RegisterRules.ARGUMENT))
        .contains("only the low 32 bits survived");
    assertThat(
            roundTrip().changing(1, FakeRun.SP, sp -> sp - 8).verdict(RegisterRules.ALIGNED_ENTRY))
        .contains("sp % 16 == 8");
    assertThat(
            roundTrip()
                .changing(1, FakeRun.CONTROL, control -> 1 << 23)
                .verdict(RegisterRules.SANE_FP))
        .contains("FPCR is junk");
  }

  @Test
  void controlStateAndFixedRegistersStay() {
    assertThat(
            roundTrip()
                .changing(2, FakeRun.CONTROL, control -> 1 << 22)
                .verdict(RegisterRules.OWN_FP))
        .contains("what coroutine A had at step 2");
    assertThat(roundTrip().changing(2, FakeRun.FIXED, pointer -> 8).verdict(RegisterRules.FIXED))
        .contains("the thread pointer");
  }

  @Test
  void aWrongArrivalFailsEveryCheckAndIsExactForTheOneThatClaimsIt() {
    FakeRun run = roundTrip();
    run.changing(2, FakeRun.SP, sp -> run.spOf(A));

    assertThat(run.verdict(RegisterRules.INTEGERS))
        .startsWith("WRONG_PLACE: control went to the wrong place at step 2")
        .contains("coroutine A went on");
    assertThat(run.verdict(Judge.claiming(Finding.Cause.WRONG_PLACE))).startsWith("RULE:");
  }

  @Test
  void aRunWithoutItsEndRecordFails() {
    assertThat(roundTrip().dying(3, Ending.Reason.EXITED, 0, 0).verdict(Judge.NOTHING_MORE))
        .startsWith("DEATH: the process exited with status 0 at step 3");
    assertThat(roundTrip().dying(3, Ending.Reason.COMPLETED, 0, 0).verdict(Judge.NOTHING_MORE))
        .startsWith("DEATH");
    assertThat(
            roundTrip()
                .dying(2, Ending.Reason.SIGNALLED, 11, Values.FREED)
                .verdict(Judge.NOTHING_MORE))
        .contains("SIGSEGV", "freed memory");
  }

  @ParameterizedTest
  @CsvSource({
    "GUARD, 63488, 65536, holds",
    "GUARD, 63487, 65536, can use only",
    "HOLE, 65536, 0, no guard stops",
    "GUARD, 65536, 4096, can step over"
  })
  void theStackLimitIsFarEnoughAndGuarded(
      StackLimit.Boundary below, long depth, long guard, String expected) {
    FakeRun run =
        new FakeRun("aarch64", "root resumes A / A overflows")
            .seeing(2, move -> new StackLimit(move, below, depth, 0, guard));

    assertThat(run.verdict(StackLimitRules.USABLE.or(StackLimitRules.WIDE_GUARD)))
        .contains(expected);
  }

  @Test
  void aPoolThatStopsGrowingIsNoLeak() {
    FakeRun run = new FakeRun("x86_64", "rounds 40 / " + ROUND_TRIP);

    assertThat(
            run.withHeapAfterEachRound(round -> 64L * Math.min(round, 25))
                .verdict(MemoryRules.NO_LEAK))
        .isEqualTo("holds");
    assertThat(run.withHeapAfterEachRound(round -> 64L * round).verdict(MemoryRules.NO_LEAK))
        .contains("leaks about 64 bytes of heap");
  }

  @ParameterizedTest
  @CsvSource({
    "true, false, holds",
    "true, true, was saved although",
    "false, false, was restored although"
  })
  void anOccupantIsNeitherSavedNorRestored(boolean keptTheChange, boolean onHeap, String expected) {
    FakeRun run = new FakeRun("x86_64", "stack A shared=S1 / " + ROUND_TRIP);
    long marker = Values.of(0, A, run.moveOf(2), keptTheChange ? Values.POKED : Values.MARKER);

    assertThat(
            run.seeing(3, move -> new Observation.Marker(move, marker, onHeap))
                .verdict(SharedStackRules.LAZY))
        .contains(expected);
  }
}
