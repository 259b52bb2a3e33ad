package dev.switchcheck.switching.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The boundaries of the model, each worked out from the rules of resume, yield and eviction. */
class ScheduleModelTest {
  private static final int A = Actors.FIRST_COROUTINE;
  private static final int B = A + 1;
  private static final int C = A + 2;
  private static final int ROOT = Actors.ROOT;
  private static final int NOBODY = Actors.NONE;
  private static final Step YIELD = Step.of(Operation.YIELD);
  private static final Step FINISH = Step.of(Operation.FINISH);

  private static Step resume(int coroutine) {
    return Step.of(Operation.RESUME, coroutine);
  }

  private static Step destroy(int coroutine) {
    return Step.of(Operation.DESTROY, coroutine);
  }

  private static List<Move> switches(Schedule schedule) {
    return Plan.of(schedule, Abilities.ALL).moves().stream()
        .filter(move -> move.operation().switches() && move.number() <= schedule.steps().size())
        .toList();
  }

  private static Schedule onOneStack(Step... steps) {
    return Schedule.of(steps).withAllStacks(stack -> StackSpec.shared(0, stack.size()));
  }

  private static ScheduleModel after(Abilities abilities, Step... steps) {
    ScheduleModel model = new ScheduleModel(abilities, coroutine -> StackSpec.USUAL);
    assertThat(steps).allMatch(model::attempt);
    return model;
  }

  @Test
  void yieldAndFinishGoToTheLatestResumer() {
    assertThat(switches(Schedule.of(resume(A), YIELD, resume(B), resume(A), FINISH, YIELD)))
        .extracting(Move::next)
        .containsExactly(A, ROOT, B, A, B, ROOT);
  }

  @Test
  void aTransferHandsOnTheResumer() {
    assertThat(switches(Schedule.of(resume(A), resume(B), Step.of(Operation.TRANSFER, C), YIELD)))
        .extracting(Move::next)
        .containsExactly(A, B, C, A);
  }

  @Test
  void onlyASwitchToAnotherCoroutinesStackEvicts() {
    assertThat(switches(onOneStack(resume(A), YIELD, resume(A), resume(B), YIELD)))
        .extracting(Move::evicted)
        .containsExactly(NOBODY, NOBODY, NOBODY, A, B);
  }

  @Test
  void aDestroyedOrFinishedOccupantIsNotEvicted() {
    assertThat(switches(onOneStack(resume(A), YIELD, destroy(A), resume(B), FINISH, resume(C))))
        .extracting(Move::evicted)
        .containsOnly(NOBODY);
  }

  @Test
  void nestingStopsExactlyAtTheLimit() {
    ScheduleModel model = after(new Abilities(2, false, false, false, -1), resume(A), resume(B));
    assertThat(model.objection(resume(C))).contains("it nests deeper than max-nesting");
  }

  @Test
  void misuseIsNeverScheduled() {
    ScheduleModel model = after(Abilities.ALL, resume(B), FINISH, resume(A));
    assertThat(List.of(resume(A), destroy(A), resume(B), destroy(C))).noneMatch(model::attempt);
    assertThat(after(Abilities.ALL).attempt(YIELD)).isFalse();
  }

  @Test
  void aPlanEndsAtTheRootWithEverythingFreed() {
    assertThat(Plan.of(onOneStack(resume(A), resume(B)), Abilities.ALL).moves())
        .extracting(Move::words)
        .endsWith(
            "B yields",
            "A yields",
            "root destroys A",
            "root destroys B",
            "root destroys shared stack " + Actors.stackName(0));
  }
}
