package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.runtime.program.Verb;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/**
 * What any correct scheduler may do. It predicts no order: each return must have a reason, and no
 * task that has a reason to go on may be left waiting.
 */
final class Model implements Judge {
  /** How long a library may sleep on while a task could run: room for a coarse tick. */
  static final long LATENESS = 100 * Event.MS;

  /** Of a spin's 300 turns, a task that could run after this many has had 260 to get one. */
  private static final long SPIN_GRACE = 40 * Event.MS;

  private final Program program;
  private final Map<Integer, Long> unstarted = new TreeMap<>();
  private final BitSet running = new BitSet();
  private final Map<Integer, Call> calls = new TreeMap<>();
  private final Conditions conditions = new Conditions();
  private final Channels channels;

  /** Spinning is work, and a clock that is stale after work has a check of its own. */
  private final boolean judgesEarliness;

  Model(Program program) {
    this.program = program;
    judgesEarliness = !program.has(Verb.SPIN);
    channels = new Channels(program.has(Verb.SPIN) || program.has(Verb.WORK));
    program.firstTasks().stream().forEach(task -> unstarted.put(task, 0L));
  }

  @Override
  public void accept(Event event) throws Breach {
    channels.observe(event);
    switch (event.kind()) {
      case STARTED -> started(event.task());
      case CALLED -> called(event);
      case RETURNED -> returned(event);
      case FINISHED -> finished(event.task());
      case IDLE -> idle(event);
      case RUN_RETURNED -> runReturned();
      case FRAME_CHANGED -> throw new Breach("a task's locals changed while it was suspended");
      default -> throw new Breach("the agent's records were overwritten");
    }
  }

  private void started(int task) throws Breach {
    if (task >= Slot.TASK.choices()) {
      throw new Breach("a task started with the wrong argument");
    }
    if (unstarted.remove(task) == null) {
      throw new Breach("task %s started without being spawned, or twice", Slot.TASK.word(task));
    }
    running.set(task);
  }

  private void finished(int task) throws Breach {
    if (!running.get(task)) {
      throw new Breach("task %s finished twice", Slot.TASK.word(task));
    }
    running.clear(task);
  }

  private void called(Event event) throws Breach {
    Step step = program.steps().get(event.step());
    Call call = new Call(step, event.step(), event.time());
    if (calls.put(step.task(), call) != null || !running.get(step.task())) {
      throw new Breach("%s was taken out of turn: its task was resumed in an old state", call);
    }
    if (step.spawns()) {
      unstarted.put(step.argument(0), call.began());
    } else if (step.verb().part() == Part.CONDITIONS) {
      conditions.called(call);
    } else if (step.verb().part() == Part.DESCRIPTORS) {
      channels.called(call);
      channels.observe(event);
    }
  }

  private void returned(Event event) throws Breach {
    Call call = calls.remove(event.task());
    if (call == null || call.index() != event.step()) {
      throw new Breach("%s returned twice", Words.quote(program.steps().get(event.step())));
    }
    Verb verb = call.step().verb();
    boolean expired =
        call.mayTimeOut(event.time()) || (!judgesEarliness && call.deadline() != Event.NEVER);
    if (verb == Verb.SLEEP && !expired) {
      throw early(call, event);
    } else if (verb == Verb.SPIN && event.value() != 0) {
      requireNoneDueBefore(call.began() + SPIN_GRACE, "got no turn in the 300 yields of " + call);
    } else if (verb == Verb.WAIT) {
      conditions.returned(call, event, expired);
    } else if (verb.part() == Part.DESCRIPTORS) {
      channels.returned(call, event, expired);
    }
  }

  static Breach early(Call call, Event event) {
    return new Breach(
        "early wake-up: %s ended after %s", call, Words.time(event.time() - call.began()));
  }

  private void idle(Event event) throws Breach {
    long until = event.value();
    if (until == Event.NEVER) {
      requireNoneDueBefore(until, "was left waiting");
    } else if (event.detail() < until - LATENESS) {
      requireNoneDueBefore(until - LATENESS, "was left waiting");
    }
  }

  private void runReturned() throws Breach {
    String fate = "was abandoned when sc_run returned";
    requireNoneDueBefore(Event.NEVER, fate);
    for (Call call : calls.values()) {
      if (channels.canStillWake(call)) {
        throw new Breach("%s %s", call, fate);
      }
    }
    if (running.cardinality() != calls.size()) {
      throw new Breach("a task %s", fate);
    }
  }

  private void requireNoneDueBefore(long horizon, String fate) throws Breach {
    for (Map.Entry<Integer, Long> task : unstarted.entrySet()) {
      if (task.getValue() < horizon) {
        throw new Breach("task %s, which had not started, %s", Slot.TASK.word(task.getKey()), fate);
      }
    }
    conditions.requireNoneDueBefore(horizon, fate);
    channels.requireNoneDueBefore(horizon, fate);
    for (Call call : calls.values()) {
      Step step = call.step();
      boolean waits =
          step.verb() == Verb.SLEEP || step.verb() == Verb.WAIT || !step.awaitedEnds().isEmpty();
      // A spinner's turns are not in the trace.
      boolean ready = !waits && (step.verb() != Verb.SPIN || horizon == Event.NEVER);
      if (ready && call.began() < horizon) {
        throw new Breach("%s %s, though it could go on", call, fate);
      }
      if (call.deadline() < horizon) {
        throw new Breach("%s %s, though it was due at %s", call, fate, Words.time(call.deadline()));
      }
    }
  }
}
