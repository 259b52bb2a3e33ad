package dev.switchcheck.generator;

import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.scheduler.script.Verb;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;

/** Turns choices into a script for several tasks. */
final class TaskScriptBuilder {
  private static final int LAST_TASK = Slot.TASK.choices() - 1;
  private static final int CLEAN_UP_MS = 20_000;

  private final Theme theme;
  private final TaskChoice.ScriptShape shape;
  private final List<ScriptStep> steps = new ArrayList<>();
  private final BitSet started = new BitSet();
  private TaskChoice choice;

  private TaskScriptBuilder(Theme theme, TaskChoice.ScriptShape shape, TaskChoice first) {
    this.theme = theme;
    this.shape = shape;
    choice = first;
  }

  static Script build(Theme theme, TaskChoice.ScriptShape shape, List<TaskChoice> choices) {
    TaskScriptBuilder builder = new TaskScriptBuilder(theme, shape, choices.get(0));
    choices.forEach(builder::take);
    builder.cleanUp();
    return Script.of(builder.steps.stream().limit(Script.MOST_STEPS).toList());
  }

  private void take(TaskChoice next) {
    choice = next;
    int task = choice.task() % shape.tasks();
    int cond = choice.second() ? 1 : 0;
    Verb verb = choice.verb();
    switch (verb) {
      case SPAWN -> spawn(task);
      case SLEEP, WORK -> add(task, verb, choice.milliseconds());
      case INTERRUPT -> add(task, verb, choice.milliseconds() * (1 + choice.variant()) / 7);
      case SET_WALL_CLOCK -> add(task, verb, choice.seconds());
      case WAIT -> add(task, verb, cond, timeout());
      case SIGNAL, BROADCAST -> add(task, verb, cond);
      case POLL, POLL_TWO -> poll(task, verb);
      case READ, WRITE -> transfer(task, verb);
      case CLOSE, CLOSE_ANYWAY -> add(task, choice.variant() % 2 == 1 ? verb : Verb.CLOSE, end(0));
      case REOPEN -> reopen(task);
      default -> add(task, verb);
    }
  }

  private void add(int task, Verb verb, Integer... arguments) {
    if (theme == Theme.SHARED_STACKS && task != 0 && !started.get(task)) {
      steps.add(ScriptStep.of(0, Verb.SPAWN_SHARED, task, choice.second() ? 1 : 0));
    }
    started.set(task);
    steps.add(ScriptStep.of(task, verb, arguments));
  }

  private void spawn(int task) {
    int child = started.nextClearBit(task + 1);
    if (child < LAST_TASK) {
      add(task, Verb.SPAWN, child);
      started.set(child);
    } else {
      add(task, Verb.YIELD);
    }
  }

  private void poll(int task, Verb verb) {
    int end = end(0);
    int other = end(1);
    int waiter = waiter(task, end);
    // Only runtime.poll names one end twice, so that a library which cannot fails no other check.
    boolean barred = other == end && theme != Theme.POLL;
    if (verb == Verb.POLL || barred || waiter(waiter, other) != waiter) {
      add(waiter, Verb.POLL, end, events(0), timeout());
    } else {
      add(waiter, verb, end, events(0), other, events(1), timeout());
    }
  }

  private void transfer(int task, Verb verb) {
    int end = end(0);
    if (end < ScriptStep.FIRST_SOCKET_END) {
      end = (end & ~1) + (verb == Verb.READ ? 0 : 1);
    }
    add(
        waiter(task, end),
        verb,
        end,
        theme == Theme.FAIRNESS || theme == Theme.SIGNALS ? 1 : choice.bytes());
  }

  private void reopen(int task) {
    int end = end(0);
    add(task, Verb.CLOSE_ANYWAY, end);
    add(task, Verb.CLOSE_ANYWAY, end ^ 1);
    add(task, Verb.REOPEN, end / 2);
    if (choice.variant() % 2 == 1) {
      add(task, Verb.WRITE, end | 1, choice.bytes() % 1000 + 1);
    }
  }

  /** Unless sharing is the theme, each end has one task that waits for it. */
  private int waiter(int task, int end) {
    return theme == Theme.WAITERS ? task : (end % 2 + shape.owner()) % shape.tasks();
  }

  /** Releases the waits with no time-out: a program that is left waiting costs a new process. */
  private void cleanUp() {
    List<ScriptStep> ending = new ArrayList<>();
    List<ScriptStep> untimed = steps.stream().filter(step -> step.timeout() == Slot.NONE).toList();
    untimed.stream()
        .filter(step -> step.verb() == Verb.WAIT)
        .forEach(
            step -> {
              ending.add(ScriptStep.of(LAST_TASK, Verb.SLEEP, CLEAN_UP_MS));
              ending.add(ScriptStep.of(LAST_TASK, Verb.BROADCAST, step.argument(0)));
            });
    if (untimed.stream().anyMatch(step -> !step.awaitedEnds().isEmpty())) {
      long lives = 1 + steps.stream().filter(step -> step.verb() == Verb.REOPEN).count();
      List<ScriptStep> hangUps =
          new ArrayList<>(List.of(ScriptStep.of(LAST_TASK, Verb.SLEEP, CLEAN_UP_MS)));
      for (int channel : new LinkedHashSet<>(shape.channels())) {
        if (2 * channel >= ScriptStep.FIRST_SOCKET_END) {
          hangUps.add(ScriptStep.of(LAST_TASK, Verb.HANG_UP, 2 * channel));
        }
        hangUps.add(ScriptStep.of(LAST_TASK, Verb.CLOSE, 2 * channel + 1));
        hangUps.add(ScriptStep.of(LAST_TASK, Verb.CLOSE, 2 * channel));
      }
      for (int life = 0; life < lives; life++) {
        ending.addAll(0, hangUps);
      }
    }
    steps.addAll(ending);
  }

  private int end(int entry) {
    TaskChoice.EndChoice end = choice.ends().get(entry);
    return 2 * shape.channels().get(end.channel() % shape.channels().size()) + end.side();
  }

  private int events(int entry) {
    return end(entry) < ScriptStep.FIRST_SOCKET_END
        ? end(entry) % 2
        : choice.ends().get(entry).events();
  }

  private int timeout() {
    boolean mayBeEndless = shape.endless() && theme != Theme.TIMEOUTS && theme != Theme.FAIRNESS;
    return mayBeEndless && choice.variant() % 3 == 2 ? Slot.NONE : choice.milliseconds();
  }
}
