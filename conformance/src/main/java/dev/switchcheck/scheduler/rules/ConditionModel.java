package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The model of condition variables. A signal may choose any waiter, so all choices are followed.
 */
final class ConditionModel {
  private static final long SIGNALLED = 1;
  private static final long TIMED_OUT = 0;

  private final List<Variable> variables =
      Stream.generate(Variable::new).limit(Slot.COND.choices()).toList();

  private static final class Variable {
    private final Map<Integer, PendingCall> waiters = new TreeMap<>();
    private final long[] lastSignalled = new long[Slot.TASK.choices()];

    /** Each is a set of tasks, as bits, that signals may have chosen and that have not yet run. */
    private Set<Integer> possibilities = Set.of(0);

    private Set<Integer> possibilities(IntPredicate test) {
      return possibilities.stream().filter(test::test).collect(Collectors.toSet());
    }

    private int waiters(IntPredicate test) {
      return waiters.keySet().stream().filter(test::test).mapToInt(task -> 1 << task).sum();
    }

    private void signal(long time, boolean all) {
      waiters.keySet().forEach(task -> lastSignalled[task] = time);
      Set<Integer> next = new HashSet<>();
      for (int chosen : possibilities) {
        List<PendingCall> free =
            waiters.values().stream().filter(call -> (chosen & bit(call)) == 0).toList();
        free.forEach(call -> next.add(chosen | (all ? waiters(task -> true) : bit(call))));
        // One whose time is up may have left the queue already.
        if (free.stream().allMatch(call -> call.mayTimeOut(time))) {
          next.add(chosen);
        }
      }
      possibilities = next;
    }
  }

  private static int bit(PendingCall call) {
    return 1 << call.step().task();
  }

  void called(PendingCall call) {
    Variable variable = variables.get(call.step().argument(0));
    if (call.step().verb() == Verb.WAIT) {
      variable.waiters.put(call.step().task(), call);
    } else {
      variable.signal(call.began(), call.step().verb() == Verb.BROADCAST);
    }
  }

  void returned(PendingCall call, Event event, boolean expired) throws RuleViolation {
    Variable variable = variables.get(call.step().argument(0));
    variable.waiters.remove(call.step().task());
    Set<Integer> chosen = variable.possibilities(tasks -> (tasks & bit(call)) != 0);
    Set<Integer> passedOver = variable.possibilities(tasks -> (tasks & bit(call)) == 0);
    Set<Integer> left = variable.possibilities;
    if (event.value() == TIMED_OUT) {
      if (!expired) {
        throw SchedulerModel.early(call, event);
      }
      // A time-out may hide a signal only if no other waiter could have had it.
      left = passedOver.isEmpty() ? chosen : passedOver;
    } else if (event.value() == SIGNALLED || !expired) {
      if (chosen.isEmpty()) {
        throw new RuleViolation(
            "spurious wake-up: %s ended after %s with no signal for it",
            call, Wording.time(event.time() - call.began()));
      }
      left = chosen;
    }
    variable.possibilities =
        left.stream().map(tasks -> tasks & ~bit(call)).collect(Collectors.toSet());
  }

  void requireNoneDueBefore(long dueBy, String whatHappened) throws RuleViolation {
    for (Variable variable : variables) {
      if (!variable.waiters.isEmpty()) {
        int overdue = variable.waiters(task -> variable.lastSignalled[task] < dueBy);
        Set<Integer> left = variable.possibilities(tasks -> (tasks & overdue) == 0);
        if (left.isEmpty()) {
          int suspects = overdue & variable.possibilities.stream().reduce(0, (a, b) -> a | b);
          int task = Integer.numberOfTrailingZeros(suspects);
          PendingCall call = Objects.requireNonNull(variable.waiters.get(task));
          throw new RuleViolation(
                  "lost wake-up: %s %s after a signal at %s",
                  call, whatHappened, Wording.time(variable.lastSignalled[task]))
              .expecting(call.toReturnAt(variable.lastSignalled[task]));
        }
        variable.possibilities = left;
      }
    }
  }
}
