package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/**
 * What any correct scheduler may do. It predicts no order: each return must have a reason, and no
 * task that has a reason to go on may be left waiting.
 */
final class SchedulerModel implements TraceJudge {
  /** How long a library may sleep on while a task could run: room for a coarse tick. */
  static final long LATENESS = 100 * Event.MS;

  /** A spin is 300 yields of 1 ms. A task that is ready within this time must get a turn. */
  private static final long SPIN_GRACE = 40 * Event.MS;

  private final Script script;
  private final Map<Integer, Long> unstarted = new TreeMap<>();
  private final BitSet running = new BitSet();
  private final Map<Integer, PendingCall> calls = new TreeMap<>();
  private final ConditionModel conditions = new ConditionModel();
  private final ChannelModel channels;

  /** Spinning is work, and a clock that is stale after work has a check of its own. */
  private final boolean judgesEarliness;

  SchedulerModel(Script script) {
    this.script = script;
    judgesEarliness = !script.has(Verb.SPIN);
    channels = new ChannelModel(script.has(Verb.SPIN) || script.has(Verb.WORK));
    script.firstTasks().stream().forEach(task -> unstarted.put(task, 0L));
  }

  @Override
  public void accept(Event event) throws RuleViolation {
    channels.observe(event);
    switch (event.kind()) {
      case STARTED -> started(event.task());
      case CALLED -> called(event);
      case RETURNED -> returned(event);
      case FINISHED -> finished(event.task());
      case IDLE -> idle(event);
      case INTERRUPTED -> channels.interrupted();
      case RUN_RETURNED -> runReturned();
      case FRAME_CHANGED ->
          throw new RuleViolation("a task's locals changed while it was suspended");
      default -> throw new RuleViolation("the agent's records were overwritten");
    }
  }

  private void started(int task) throws RuleViolation {
    if (task >= Slot.TASK.choices()) {
      throw new RuleViolation("a task started with the wrong argument");
    }
    if (unstarted.remove(task) == null) {
      throw new RuleViolation(
          "task %s started without being spawned, or twice", Slot.TASK.word(task));
    }
    running.set(task);
  }

  private void finished(int task) throws RuleViolation {
    if (!running.get(task)) {
      throw new RuleViolation("task %s finished twice", Slot.TASK.word(task));
    }
    running.clear(task);
  }

  private void called(Event event) throws RuleViolation {
    ScriptStep step = script.steps().get(event.step());
    PendingCall call = new PendingCall(step, event.step(), event.time());
    if (calls.put(step.task(), call) != null || !running.get(step.task())) {
      throw new RuleViolation(
          "%s was taken out of turn: its task was resumed in an old state", call);
    }
    if (step.spawns()) {
      unstarted.put(step.argument(0), call.began());
    } else if (step.verb().feature() == SchedulerFeature.CONDITIONS) {
      conditions.called(call);
    } else if (step.verb().feature() == SchedulerFeature.DESCRIPTORS) {
      channels.called(call);
      channels.observe(event);
    }
  }

  private void returned(Event event) throws RuleViolation {
    PendingCall call = calls.remove(event.task());
    if (call == null || call.index() != event.step()) {
      throw new RuleViolation("%s returned twice", Wording.quote(script.steps().get(event.step())));
    }
    Verb verb = call.step().verb();
    boolean expired =
        call.mayTimeOut(event.time()) || (!judgesEarliness && call.deadline() != Event.NEVER);
    if (verb == Verb.SLEEP && !expired) {
      throw early(call, event);
    } else if (verb == Verb.SPIN && event.value() != 0) {
      requireNoneDueBefore(call.began() + SPIN_GRACE, "got no turn in the 300 yields of " + call);
    } else if (verb == Verb.CROWD && event.detail() != event.value()) {
      throw new RuleViolation(
          "%s: of the %d tasks that sc_spawn took, %d did not run once, sleep their time and end",
          call, event.value(), event.value() - event.detail());
    } else if (verb == Verb.SPAWN_LACKING) {
      spawnedLacking(call, event);
    } else if (verb == Verb.FORK_SLEEPER && event.value() != 0) {
      throw new RuleViolation("%s: the child died, or never woke up", call);
    } else if (verb == Verb.WAIT) {
      conditions.returned(call, event, expired);
    } else if (verb.feature() == SchedulerFeature.DESCRIPTORS) {
      channels.returned(call, event, expired);
    }
  }

  private static void spawnedLacking(PendingCall call, Event event) throws RuleViolation {
    long runs = event.detail() & 0xffff;
    long leaked = event.detail() >> 16;
    if (!(event.value() == 0 && runs == 1) && !(event.value() == -1 && runs == 0)) {
      throw new RuleViolation(
          "%s: sc_spawn returned %d, and its task ran %d time(s)", call, event.value(), runs);
    }
    if (leaked >= LeakRule.LEAST_BYTES) {
      throw new RuleViolation("%s: each refusal leaks about %d bytes of heap", call, leaked);
    }
  }

  static RuleViolation early(PendingCall call, Event event) {
    return new RuleViolation(
            "early wake-up: %s ended after %s", call, Wording.time(event.time() - call.began()))
        .expecting(call.toWait(call.deadline() - call.began()));
  }

  private void idle(Event event) throws RuleViolation {
    long until = event.value();
    if (until == Event.NEVER) {
      requireNoneDueBefore(until, "was left waiting");
    } else if (event.detail() < until - LATENESS) {
      requireNoneDueBefore(until - LATENESS, "was left waiting");
    }
  }

  private void runReturned() throws RuleViolation {
    String whatHappened = "was abandoned when sc_run returned";
    requireNoneDueBefore(Event.NEVER, whatHappened);
    for (PendingCall call : calls.values()) {
      if (channels.canStillWake(call)) {
        throw new RuleViolation("%s %s", call, whatHappened)
            .expecting(call.toReturnAt(call.began()));
      }
    }
    if (running.cardinality() != calls.size()) {
      throw new RuleViolation("a task %s", whatHappened);
    }
  }

  private void requireNoneDueBefore(long dueBy, String whatHappened) throws RuleViolation {
    for (Map.Entry<Integer, Long> task : unstarted.entrySet()) {
      if (task.getValue() < dueBy) {
        throw new RuleViolation(
                "task %s, which had not started, %s", Slot.TASK.word(task.getKey()), whatHappened)
            .expecting(new Expectation(task.getKey(), Expectation.START, task.getValue(), 0));
      }
    }
    conditions.requireNoneDueBefore(dueBy, whatHappened);
    channels.requireNoneDueBefore(dueBy, whatHappened);
    for (PendingCall call : calls.values()) {
      ScriptStep step = call.step();
      boolean waits =
          step.verb() == Verb.SLEEP
              || step.verb() == Verb.WAIT
              || step.polls()
              || (!step.awaitedEnds().isEmpty() && !step.movesNoBytes());
      // The turns of a spinner or a crowd are not in the trace.
      boolean unseen = step.verb() == Verb.SPIN || step.verb() == Verb.CROWD;
      boolean ready = !waits && (!unseen || dueBy == Event.NEVER);
      if (ready && call.began() < dueBy) {
        throw new RuleViolation("%s %s, though it could go on", call, whatHappened)
            .expecting(call.toReturnAt(call.began()));
      }
      if (call.deadline() < dueBy) {
        throw new RuleViolation(
                "%s %s, though it was due at %s", call, whatHappened, Wording.time(call.deadline()))
            .expecting(call.toReturnAt(call.deadline()));
      }
    }
  }
}
