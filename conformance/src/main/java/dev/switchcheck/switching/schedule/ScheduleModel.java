package dev.switchcheck.switching.schedule;

import static dev.switchcheck.switching.schedule.Actors.NONE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * Follows a schedule step by step: who runs, who may be resumed, who occupies each shared stack.
 */
public final class ScheduleModel {
  private static final StackSpec ROOT_STACK = StackSpec.sized(256 * 1024);

  private static final Set<Operation> FOR_ROOTS =
      Set.of(Operation.RESUME, Operation.CREATE, Operation.DESTROY);

  private enum Lifecycle {
    UNMADE,
    IDLE,
    ACTIVE,
    FINISHED,
    DESTROYED
  }

  private static final class Actor {
    private Lifecycle state = Lifecycle.UNMADE;
    private int thread;
    private int departure = Move.ENTRY;
  }

  private static final class SharedStack {
    private int thread;
    private int occupant = NONE;
  }

  private final Abilities abilities;
  private final IntFunction<StackSpec> stacks;
  private final Map<Integer, Actor> actors = new HashMap<>();
  private final List<Integer> alive = new ArrayList<>();
  private final Map<Integer, SharedStack> sharedStacks = new TreeMap<>();

  /** For each thread that has run: the running actor, then its resumers down to the root. */
  private final Map<Integer, Deque<Integer>> chains = new TreeMap<>();

  private final List<Step> steps = new ArrayList<>();
  private final List<Move> moves = new ArrayList<>();
  private int thread = Actors.ROOT;

  public ScheduleModel(Abilities abilities, IntFunction<StackSpec> stacks) {
    this.abilities = abilities;
    this.stacks = stacks;
    chain();
  }

  public int running() {
    return chain().getFirst();
  }

  public int nesting() {
    return chain().size() - 1;
  }

  /** The coroutines that exist, oldest first. */
  public List<Integer> alive() {
    return Collections.unmodifiableList(alive);
  }

  public List<Step> steps() {
    return List.copyOf(steps);
  }

  /** How much of the running actor's stack a step's frames may take. */
  public int roomForFrames() {
    return stackOf(running()).room();
  }

  /** Takes the step if it is possible now. */
  public boolean attempt(Step step) {
    boolean possible = objection(step).isEmpty();
    if (possible) {
      take(step);
    }
    return possible;
  }

  /** Why the step is not possible now, if it is not. */
  public Optional<String> objection(Step step) {
    Operation operation = step.operation();
    if (operation == Operation.HAND_OVER) {
      return when(
          !Actors.isRoot(step.target()) || step.target() == thread,
          "it needs another thread's root");
    }
    if (nesting() == 0 && !FOR_ROOTS.contains(operation)) {
      return Optional.of("only a coroutine can do that");
    }
    if (step.stackBytes() > roomForFrames()) {
      return Optional.of("its frames do not leave 14 KiB of the stack free");
    }
    if (operation == Operation.TRANSFER && !abilities.transfer()) {
      return Optional.of("the adapter has no sc_transfer");
    }
    if (operation == Operation.RESUME && nesting() >= abilities.nesting()) {
      return Optional.of("it nests deeper than max-nesting");
    }
    return operation.hasTarget() ? targetObjection(step) : Optional.empty();
  }

  private Optional<String> targetObjection(Step step) {
    if (Actors.isRoot(step.target())) {
      return Optional.of("it needs a coroutine, not a root");
    }
    Actor target = actor(step.target());
    StackSpec stack = stackOf(step.target());
    boolean unoffered = stack.isShared() && !abilities.sharedStacks();
    boolean destroys = step.operation() == Operation.DESTROY;
    SharedStack shared = sharedStacks.get(stack.shared());
    boolean foreign =
        shared != null
            ? shared.thread != thread
            : target.state != Lifecycle.UNMADE && target.thread != thread && !abilities.migration();
    Optional<String> byState =
        switch (target.state) {
          case UNMADE -> when(destroys, "that coroutine does not exist yet");
          case IDLE -> when(step.operation() == Operation.CREATE, "that coroutine exists already");
          case ACTIVE -> Optional.of("that coroutine is active");
          case FINISHED -> when(!destroys, "that coroutine has finished");
          case DESTROYED -> Optional.of("that coroutine was destroyed");
        };
    return byState
        .or(() -> when(unoffered, "the adapter has no shared stacks"))
        .or(
            () ->
                when(
                    step.operation().switches() && !stack.exceeds(StackSpec.SMALLEST - 1),
                    "that coroutine's stack is too small to run on"))
        .or(() -> when(foreign, "that coroutine belongs to another thread"));
  }

  private static Optional<String> when(boolean condition, String objection) {
    return condition ? Optional.of(objection) : Optional.empty();
  }

  private void take(Step step) {
    steps.add(step);
    int self = running();
    switch (step.operation()) {
      case CREATE -> create(step, false);
      case DESTROY -> {
        end(step.target(), Lifecycle.DESTROYED);
        alive.remove((Integer) step.target());
        add(step, false, self, stackOf(step.target()));
      }
      case HAND_OVER -> {
        thread = step.target();
        add(step, false, self, ROOT_STACK);
      }
      case FILL, OVERFLOW -> add(step, false, self, stackOf(self));
      default -> switchAway(step, self);
    }
  }

  private void create(Step step, boolean implied) {
    StackSpec stack = stackOf(step.target());
    if (stack.isShared() && !sharedStacks.containsKey(stack.shared())) {
      sharedStacks.computeIfAbsent(stack.shared(), index -> new SharedStack()).thread = thread;
      add(Step.of(Operation.OPEN_STACK, stack.shared()), true, running(), stack);
    }
    actor(step.target()).state = Lifecycle.IDLE;
    actor(step.target()).thread = thread;
    alive.add(step.target());
    add(step, implied, running(), stack);
  }

  private void switchAway(Step step, int self) {
    if (step.operation().hasTarget() && actor(step.target()).state == Lifecycle.UNMADE) {
      create(Step.of(Operation.CREATE, step.target()).withFp(step.fp()), true);
    }
    if (step.operation() != Operation.RESUME) {
      actor(chain().pop()).state = Lifecycle.IDLE;
    }
    if (step.operation() == Operation.FINISH) {
      end(self, Lifecycle.FINISHED);
    }
    if (step.operation().hasTarget()) {
      chain().push(step.target());
      actor(step.target()).state = Lifecycle.ACTIVE;
      actor(step.target()).thread = thread;
    }
    int next = running();
    int evicted = NONE;
    SharedStack shared = sharedStacks.get(stackOf(next).shared());
    if (shared != null && shared.occupant != next) {
      evicted = shared.occupant;
      shared.occupant = next;
    }
    actor(self).departure = moves.size();
    int since = actor(next).departure;
    moves.add(
        new Move(step, steps.size(), false, self, next, stackOf(next), evicted, since, nesting()));
  }

  private void end(int coroutine, Lifecycle state) {
    actor(coroutine).state = state;
    SharedStack shared = sharedStacks.get(stackOf(coroutine).shared());
    if (shared != null && shared.occupant == coroutine) {
      shared.occupant = NONE;
    }
  }

  private void add(Step step, boolean implied, int actor, StackSpec stack) {
    moves.add(
        new Move(
            step, steps.size(), implied, actor, running(), stack, NONE, Move.ENTRY, nesting()));
  }

  /** Returns to the root, frees everything and ends the other threads. Gives all the moves. */
  List<Move> windDown() {
    List<Integer> threads = new ArrayList<>(chains.keySet());
    Collections.reverse(threads);
    for (int owner : threads) {
      attempt(Step.of(Operation.HAND_OVER, owner));
      while (nesting() > 0) {
        take(Step.of(Operation.YIELD));
      }
      for (int coroutine : alive.stream().filter(id -> actor(id).thread == owner).toList()) {
        take(Step.of(Operation.DESTROY, coroutine));
      }
      sharedStacks.forEach(
          (index, shared) -> {
            if (shared.thread == owner) {
              add(Step.of(Operation.CLOSE_STACK, index), true, owner, ROOT_STACK);
            }
          });
    }
    // Only now may threads end: a coroutine that moved may use memory of the thread that made it.
    for (int owner : threads.subList(0, threads.size() - 1)) {
      thread = owner;
      add(Step.of(Operation.HAND_OVER, owner), true, Actors.ROOT, ROOT_STACK);
      thread = Actors.ROOT;
      add(Step.of(Operation.RETIRE), true, owner, ROOT_STACK);
    }
    return moves;
  }

  private Deque<Integer> chain() {
    return chains.computeIfAbsent(thread, root -> new ArrayDeque<>(List.of(root)));
  }

  private Actor actor(int id) {
    return actors.computeIfAbsent(id, unused -> new Actor());
  }

  private StackSpec stackOf(int actor) {
    return Actors.isRoot(actor) ? ROOT_STACK : stacks.apply(actor);
  }
}
