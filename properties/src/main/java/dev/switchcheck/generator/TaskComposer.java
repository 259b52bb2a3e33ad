package dev.switchcheck.generator;

import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.runtime.program.Theme;
import dev.switchcheck.runtime.program.Verb;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Turns wishes into a program for several tasks. */
final class TaskComposer {
  private static final int LAST_TASK = Slot.TASK.choices() - 1;
  private static final int[] SHORT_MS = {1, 1, 2, 5, 5, 10, 20};
  private static final int[] USUAL_MS = {1, 5, 5, 10, 300, 300, 1000, 5000};

  /** Few values, so that signals and time-outs fall together. */
  private static final int[] COLLIDING_MS = {5, 5, 5, 10, 5000};

  /** Around the sizes of timer wheels, and where 32 bits of microseconds run out. */
  private static final int[] EDGE_MS = {
    0,
    0,
    1,
    64,
    256,
    1000,
    4096,
    40_000,
    60_000,
    65_536,
    262_144,
    2_147_484,
    3_600_000,
    4_294_968,
    16_777_216,
    86_400_000
  };

  private static final int[] SIZES = {1, 1, 10, 100, 1000, 4096, 5000, 20_000};
  private static final int[] SHIFTS = {-86_400, -3600, -2, 2, 3600, 86_400};
  private static final int CLEAN_UP_MS = 20_000;

  private final Theme theme;
  private final List<Verb> menu;
  private final int tasks;
  private final int[] channels;
  private final int ownership;
  private final boolean endless;
  private final List<Step> steps = new ArrayList<>();
  private final BitSet started = new BitSet();
  private SplittableRandom random;

  private TaskComposer(Theme theme, Set<Part> parts, Wish first) {
    this.theme = theme;
    menu = menu(theme).stream().filter(verb -> parts.contains(verb.part())).toList();
    random = new SplittableRandom(~first.shape());
    tasks = 2 + random.nextInt(random.nextInt(8) == 0 ? 12 : 4);
    channels = random.ints(1 + random.nextInt(2), 0, Slot.CHANNEL.choices()).distinct().toArray();
    ownership = random.nextInt(tasks);
    endless = random.nextInt(4) == 0;
  }

  static Program compose(List<Wish> wishes, Theme theme, Set<Part> parts) {
    TaskComposer composer = new TaskComposer(theme, parts, wishes.get(0));
    wishes.forEach(composer::grant);
    composer.cleanUp();
    return Program.of(
        List.copyOf(
            composer.steps.subList(0, Math.min(composer.steps.size(), Program.MOST_STEPS))));
  }

  /** A verb stands as often as its share. */
  private static List<Verb> menu(Theme theme) {
    String verbs =
        switch (theme) {
          case TASKS -> "YIELD YIELD YIELD SPAWN SPAWN SLEEP";
          case FAIRNESS -> "SPIN SPIN YIELD YIELD SPAWN SLEEP SLEEP WAIT SIGNAL POLL WRITE";
          case TIMEOUTS -> "SLEEP SLEEP SLEEP SLEEP YIELD WAIT WAIT SIGNAL POLL";
          case WALL_CLOCK -> "SLEEP SLEEP SLEEP SET_WALL_CLOCK SET_WALL_CLOCK WAIT POLL";
          case BUSY -> "SLEEP SLEEP SLEEP WORK WORK YIELD WAIT POLL";
          case CONDITIONS ->
              "WAIT WAIT WAIT WAIT WAIT SIGNAL SIGNAL SIGNAL BROADCAST SLEEP SLEEP YIELD";
          case POLL -> "POLL POLL POLL POLL_TWO POLL_TWO WRITE WRITE READ SLEEP SLEEP YIELD CLOSE";
          case STREAMS -> "READ READ READ READ READ WRITE WRITE WRITE WRITE SLEEP YIELD CLOSE";
          case WAITERS -> "POLL POLL POLL POLL_TWO READ READ WRITE WRITE WRITE SLEEP YIELD CLOSE";
          case CLOSE ->
              "POLL POLL POLL READ READ WRITE WRITE SLEEP YIELD CLOSE_ANYWAY REOPEN REOPEN";
          case SHARED_STACKS -> "YIELD SLEEP WAIT SIGNAL BROADCAST POLL POLL_TWO READ WRITE WRITE";
          case HOOKS -> throw new IllegalArgumentException("hooked calls have their own composer");
        };
    return List.of(verbs.split(" ")).stream().map(Verb::valueOf).toList();
  }

  private void grant(Wish wish) {
    random = new SplittableRandom(wish.shape());
    int task = wish.pick() % tasks;
    Verb verb = menu.get(wish.kind() % menu.size());
    switch (verb) {
      case SPAWN -> spawn(task);
      case SLEEP -> add(task, verb, duration());
      case WORK -> add(task, verb, oneOf(USUAL_MS));
      case SET_WALL_CLOCK -> add(task, verb, oneOf(SHIFTS));
      case WAIT -> add(task, verb, cond(), timeout());
      case SIGNAL, BROADCAST -> add(task, verb, cond());
      case POLL, POLL_TWO -> poll(task, verb);
      case READ, WRITE -> transfer(task, verb);
      case CLOSE, CLOSE_ANYWAY -> add(task, random.nextBoolean() ? verb : Verb.CLOSE, end());
      case REOPEN -> reopen(task);
      default -> add(task, verb);
    }
  }

  private void add(int task, Verb verb, Integer... arguments) {
    if (theme == Theme.SHARED_STACKS && task != 0 && !started.get(task)) {
      steps.add(Step.of(0, Verb.SPAWN_SHARED, task, random.nextInt(4) / 3));
    }
    started.set(task);
    steps.add(Step.of(task, verb, arguments));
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
    int end = end();
    int other = end();
    int waiter = waiter(task, end);
    if (verb == Verb.POLL || other == end || waiter(waiter, other) != waiter) {
      add(waiter, Verb.POLL, end, events(end), timeout());
    } else {
      add(waiter, verb, end, events(end), other, events(other), timeout());
    }
  }

  private void transfer(int task, Verb verb) {
    int end = end();
    if (end < Step.FIRST_SOCKET_END) {
      end = (end & ~1) + (verb == Verb.READ ? 0 : 1);
    }
    add(waiter(task, end), verb, end, theme == Theme.FAIRNESS ? 1 : oneOf(SIZES));
  }

  private void reopen(int task) {
    int end = end();
    add(task, Verb.CLOSE_ANYWAY, end);
    add(task, Verb.CLOSE_ANYWAY, end ^ 1);
    add(task, Verb.REOPEN, end / 2);
    if (random.nextBoolean()) {
      add(task, Verb.WRITE, end | 1, oneOf(SIZES) % 1000 + 1);
    }
  }

  /** Unless sharing is the theme, each end has one task that waits for it. */
  private int waiter(int task, int end) {
    return theme == Theme.WAITERS ? task : (end % 2 + ownership) % tasks;
  }

  /** Releases the waits with no time-out: a program that is left waiting costs a new process. */
  private void cleanUp() {
    List<Step> ending = new ArrayList<>();
    List<Step> untimed = steps.stream().filter(step -> step.timeout() == Slot.NONE).toList();
    untimed.stream()
        .filter(step -> step.verb() == Verb.WAIT)
        .forEach(
            step -> {
              ending.add(Step.of(LAST_TASK, Verb.SLEEP, CLEAN_UP_MS));
              ending.add(Step.of(LAST_TASK, Verb.BROADCAST, step.argument(0)));
            });
    if (untimed.stream().anyMatch(step -> !step.awaitedEnds().isEmpty())) {
      long lives = 1 + steps.stream().filter(step -> step.verb() == Verb.REOPEN).count();
      List<Step> hangUps = new ArrayList<>(List.of(Step.of(LAST_TASK, Verb.SLEEP, CLEAN_UP_MS)));
      for (int channel : channels) {
        if (2 * channel >= Step.FIRST_SOCKET_END) {
          hangUps.add(Step.of(LAST_TASK, Verb.HANG_UP, 2 * channel));
        }
        hangUps.add(Step.of(LAST_TASK, Verb.CLOSE, 2 * channel + 1));
        hangUps.add(Step.of(LAST_TASK, Verb.CLOSE, 2 * channel));
      }
      for (int life = 0; life < lives; life++) {
        ending.addAll(0, hangUps);
      }
    }
    steps.addAll(ending);
  }

  private int end() {
    return 2 * oneOf(channels) + random.nextInt(2);
  }

  private int events(int end) {
    return end < Step.FIRST_SOCKET_END ? end % 2 : Math.max(0, random.nextInt(5) - 2);
  }

  private int cond() {
    return random.nextInt(4) / 3;
  }

  private int duration() {
    return switch (theme) {
      case TASKS, FAIRNESS -> oneOf(SHORT_MS);
      case CONDITIONS -> oneOf(COLLIDING_MS);
      case TIMEOUTS ->
          Math.max(0, oneOf(EDGE_MS) + (random.nextBoolean() ? 0 : random.nextInt(-1, 2)));
      default -> oneOf(USUAL_MS);
    };
  }

  private int timeout() {
    boolean mayBeEndless = endless && theme != Theme.TIMEOUTS && theme != Theme.FAIRNESS;
    if (mayBeEndless && random.nextInt(3) == 0) {
      return Slot.NONE;
    }
    return theme == Theme.FAIRNESS ? oneOf(USUAL_MS) : duration();
  }

  private int oneOf(int[] values) {
    return values[random.nextInt(values.length)];
  }
}
