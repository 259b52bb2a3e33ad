package dev.switchcheck.schedule;

import static dev.switchcheck.schedule.Actors.NONE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * Follows a schedule step by step: who runs, who may be resumed, who occupies each shared stack.
 */
public final class Model {
  private static final Stack ROOT_STACK = Stack.sized(256 * 1024);

  private enum State {
    UNMADE,
    IDLE,
    ACTIVE,
    FINISHED,
    DESTROYED
  }

  private static final class Actor {
    private State state = State.UNMADE;
    private int thread;
    private int departure = Move.ENTRY;
  }

  private static final class SharedStack {
    private int thread;
    private int occupant = NONE;
  }

  private final Abilities abilities;
  private final IntFunction<Stack> stacks;
  private final Map<Integer, Actor> actors = new HashMap<>();
  private final List<Integer> alive = new ArrayList<>();
  private final Map<Integer, SharedStack> sharedStacks = new TreeMap<>();

  /** For each thread that has run: the running actor, then its resumers down to the root. */
  private final Map<Integer, Deque<Integer>> chains = new TreeMap<>();

  private final List<Step> steps = new ArrayList<>();
  private final List<Move> moves = new ArrayList<>();
  private int thread = Actors.ROOT;

  public Model(Abilities abilities, IntFunction<Stack> stacks) {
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
    return stackOf(running()).size() - Stack.HEADROOM;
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
    boolean forRoots =
        operation == Operation.RESUME
            || operation == Operation.CREATE
            || operation == Operation.DESTROY;
    return when(!forRoots && nesting() == 0, "only a coroutine can do that")
        .or(
            () ->
                when(
                    step.stackBytes() > roomForFrames(),
                    "its frames do not leave 14 KiB of the stack free"))
        .or(
            () ->
                when(
                    operation == Operation.TRANSFER && !abilities.transfer(),
                    "the adapter has no sc_transfer"))
        .or(
            () ->
                when(
                    operation == Operation.RESUME && nesting() >= abilities.nesting(),
                    "it nests deeper than max-nesting"))
        .or(() -> operation.hasTarget() ? targetObjection(step) : Optional.empty());
  }

  private Optional<String> targetObjection(Step step) {
    if (Actors.isRoot(step.target())) {
      return Optional.of("it needs a coroutine, not a root");
    }
    Actor target = actor(step.target());
    Stack stack = stackOf(step.target());
    boolean destroys = step.operation() == Operation.DESTROY;
    SharedStack shared = sharedStacks.get(stack.shared());
    boolean foreign =
        shared != null
            ? shared.thread != thread
            : target.state != State.UNMADE && target.thread != thread && !abilities.migration();
    Optional<String> byState =
        switch (target.state) {
          case UNMADE -> when(destroys, "that coroutine does not exist yet");
          case IDLE -> when(step.operation() == Operation.CREATE, "that coroutine exists already");
          case ACTIVE -> Optional.of("that coroutine is active");
          case FINISHED -> when(!destroys, "that coroutine has finished");
          case DESTROYED -> Optional.of("that coroutine was destroyed");
        };
    return byState
        .or(
            () ->
                when(
                    stack.isShared() && !abilities.sharedStacks(),
                    "the adapter has no shared stacks"))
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
        end(step.target(), State.DESTROYED);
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
    Stack stack = stackOf(step.target());
    if (stack.isShared() && !sharedStacks.containsKey(stack.shared())) {
      sharedStacks.computeIfAbsent(stack.shared(), index -> new SharedStack()).thread = thread;
      add(Step.of(Operation.OPEN_STACK, stack.shared()), true, running(), stack);
    }
    actor(step.target()).state = State.IDLE;
    actor(step.target()).thread = thread;
    alive.add(step.target());
    add(step, implied, running(), stack);
  }

  private void switchAway(Step step, int self) {
    if (step.operation().hasTarget() && actor(step.target()).state == State.UNMADE) {
      create(Step.of(Operation.CREATE, step.target()).withFp(step.fp()), true);
    }
    if (step.operation() != Operation.RESUME) {
      actor(chain().pop()).state = State.IDLE;
    }
    if (step.operation() == Operation.FINISH) {
      end(self, State.FINISHED);
    }
    if (step.operation().hasTarget()) {
      chain().push(step.target());
      actor(step.target()).state = State.ACTIVE;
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
    moves.add(
        new Move(
            step,
            steps.size(),
            false,
            self,
            next,
            stackOf(next),
            evicted,
            actor(next).departure,
            nesting()));
  }

  private void end(int coroutine, State state) {
    actor(coroutine).state = state;
    SharedStack shared = sharedStacks.get(stackOf(coroutine).shared());
    if (shared != null && shared.occupant == coroutine) {
      shared.occupant = NONE;
    }
  }

  private void add(Step step, boolean implied, int actor, Stack stack) {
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

  private Stack stackOf(int actor) {
    return Actors.isRoot(actor) ? ROOT_STACK : stacks.apply(actor);
  }
}
