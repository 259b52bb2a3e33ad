package dev.switchcheck.reproduce;

import dev.switchcheck.arch.FpControl;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Stack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A plan as straight-line C: the statements of each actor's function. */
final class Statements {
  private static final int SMALLEST_PAGE = 4096;

  private final Scene scene;
  private final Set<Part> parts;
  private final Plan plan;
  private final FpControl control;
  private final Map<Integer, List<String>> bodies = new TreeMap<>();

  /** The index of each move at which an actor left, and the step at which it goes on. */
  private final Map<Integer, Integer> comebacks = new HashMap<>();

  private final Map<Integer, Move> creations = new HashMap<>();
  private final Map<Integer, Integer> firstOnStack = new HashMap<>();
  private int thread = Actors.ROOT;

  private Statements(Scene scene, Set<Part> parts) {
    this.scene = scene;
    this.parts = parts;
    plan = scene.plan();
    control = scene.cell().arch().fpControl();
  }

  /** The root comes first. A coroutine that never runs has a body too. */
  static Map<Integer, List<String>> of(Scene scene, Set<Part> parts) {
    Statements statements = new Statements(scene, parts);
    List<Move> moves = scene.plan().moves();
    moves.stream()
        .filter(move -> move.operation().switches())
        .forEach(move -> statements.comebacks.put(move.departure(), move.number()));
    for (int i = 0; i < moves.size(); i++) {
      statements.take(i);
    }
    statements.bodies.replaceAll(
        (actor, body) ->
            body.isEmpty() ? List.of("ENTER(" + Actors.name(actor) + ", NEVER);") : body);
    return statements.bodies;
  }

  private List<String> body(int actor) {
    return bodies.computeIfAbsent(actor, unused -> new ArrayList<>());
  }

  private void take(int index) {
    Move move = plan.move(index);
    List<String> body = body(move.actor());
    body.add(
        "begin(%d, %s, \"%s\");".formatted(move.number(), Actors.name(move.actor()), move.words()));
    if (parts.contains(Part.CONTROL)) {
      body.add("set_control(" + controlAt(move) + ");");
    }
    body.add(action(index));
    if (move.operation() == Operation.CREATE) {
      creations.put(move.step().target(), move);
      body(move.step().target());
    }
    if (move.enters()) {
      enter(move);
    }
    if (move.operation().switches()) {
      readMarkers(index);
    }
  }

  private String action(int index) {
    Move move = plan.move(index);
    Stack stack = move.stack();
    int target = move.step().target();
    return switch (move.operation()) {
      case RESUME, YIELD, TRANSFER -> switchAway(index);
      case FINISH -> scene.adapter().hasContexts() ? switchAway(index) : "return;";
      case CREATE ->
          "create(%1$s, run_%1$s, %2$d, %3$s);"
              .formatted(Actors.name(target), stack.size(), placeOf(stack));
      case DESTROY -> "destroy(" + Actors.name(target) + ");";
      case FILL -> "fill(%d - %d);".formatted(stack.size(), Stack.ALLOWANCE);
      case OVERFLOW -> "require_guard(" + guardWanted(stack) + ");";
      case OPEN_STACK ->
          "%s = created(sc_shared_stack_create(%d));"
              .formatted(Actors.stackName(target), stack.size());
      case CLOSE_STACK -> "sc_shared_stack_destroy(" + Actors.stackName(target) + ");";
      case HAND_OVER -> handOver(target);
      case RETIRE -> {
        thread = Actors.ROOT;
        yield "sem_post(&turn[root]);";
      }
    };
  }

  private String handOver(int to) {
    String start =
        bodies.containsKey(to) ? "" : "start_thread(%1$s, run_%1$s); ".formatted(Actors.name(to));
    String from = Actors.name(thread);
    thread = to;
    return start + "hand_over(%s, %s);".formatted(from, Actors.name(to));
  }

  private String placeOf(Stack stack) {
    if (scene.adapter().hasContexts()) {
      return String.valueOf(stack.offset());
    }
    return stack.isShared() ? Actors.stackName(stack.shared()) : "NULL";
  }

  private int guardWanted(Stack stack) {
    if (!parts.contains(Part.GUARD)
        || (scene.check().equals("guard.shared") && !stack.isShared())) {
      return 0;
    }
    return parts.contains(Part.WIDE_GUARD) ? scene.cell().arch().probeInterval() : SMALLEST_PAGE;
  }

  private String switchAway(int index) {
    Move move = plan.move(index);
    List<String> words = new ArrayList<>(List.of(scene.functionFor(move).orElseThrow()));
    if (scene.adapter().hasContexts()) {
      words.add(handle(move.actor()));
    }
    if (scene.adapter().hasContexts() || move.operation().hasTarget()) {
      words.add(handle(move.next()));
    }
    words.add(".back = " + Objects.toString(comebacks.get(index), "NEVER"));
    if (parts.contains(Part.FRAMES)) {
      words.add(".frame = " + move.step().stackBytes());
    }
    if (parts.contains(Part.EXCEPTIONS)) {
      words.add(".site = IN_" + move.step().site().name());
    }
    return "SWITCH(" + String.join(", ", words) + ");";
  }

  private void enter(Move move) {
    String name = Actors.name(move.next());
    List<String> body = body(move.next());
    body.add("ENTER(%s, %d);".formatted(name, move.number()));
    if (parts.contains(Part.INITIAL_CONTROL)) {
      Move creation = Objects.requireNonNull(creations.get(move.next()));
      body.add(
          "check_initial_control(0x%x, %s, %s);"
              .formatted(control.standard(), controlAt(creation), controlAt(move)));
    }
    if (parts.contains(Part.SAME_ADDRESSES) && move.stack().isShared()) {
      String shared = "top_of_" + Actors.stackName(move.stack().shared());
      body.add(
          firstOnStack.putIfAbsent(move.stack().shared(), move.next()) == null
              ? "%s = top[%s];".formatted(shared, name)
              : "require(labs((long)(top[%1$s] - %2$s)) <= %3$d, \"%1$s runs at other addresses\", %2$s, top[%1$s]);"
                  .formatted(name, shared, Stack.ALLOWANCE));
    }
  }

  private void readMarkers(int index) {
    Move move = plan.move(index);
    List<String> body = body(move.next());
    if (parts.contains(Part.DEAD_MARKER) && move.evicted() != Actors.NONE) {
      body.add("expect_only_live_bytes_saved(" + Actors.name(move.evicted()) + ");");
    }
    if (!parts.contains(Part.LIVE_MARKER)) {
      return;
    }
    if (!move.enters() && move.stack().isShared() && neverEvicted(move.next(), index)) {
      body.add("expect_not_saved(" + Actors.name(move.next()) + ");");
    }
    boolean leftInPlace = move.operation() != Operation.FINISH && move.evicted() != move.actor();
    if (leftInPlace && plan.schedule().stackOf(move.actor()).isShared()) {
      body.add("poke(" + Actors.name(move.actor()) + ");");
    }
  }

  private boolean neverEvicted(int actor, int before) {
    return plan.moves().stream().limit(before).noneMatch(move -> move.evicted() == actor);
  }

  private String controlAt(Move move) {
    return "0x%x".formatted(control.flipped(move.step().fp()));
  }

  private static String handle(int actor) {
    return "handle[" + Actors.name(actor) + "]";
  }
}
