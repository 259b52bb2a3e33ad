package dev.switchcheck.reproduce;

import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.Symptom;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A plan as straight-line C, up to the move at which it fails: the statements of each actor. */
final class SwitchSteps {
  /** About what the agent's own frames take. */
  private static final int LEAST_FRAME = 512;

  private final Reproduction reproduction;
  private final Finding finding;
  private final Surroundings around;
  private final SymptomStatements symptom;
  private final Plan plan;
  private final Map<Integer, List<String>> bodies = new LinkedHashMap<>();
  private int thread = Actors.ROOT;

  SwitchSteps(
      Reproduction reproduction, Finding finding, Surroundings around, SymptomStatements symptom) {
    this.reproduction = reproduction;
    this.finding = finding;
    this.around = around;
    this.symptom = symptom;
    plan = reproduction.plan();
  }

  /** By actor, each after the one who creates it. */
  Map<Integer, List<String>> bodies() {
    int last = repeats() ? plan.moves().size() - 1 : finding.step();
    for (int index = 0; index <= last; index++) {
      take(index);
    }
    if (is(Symptom.Effect.WRONG_PLACE) && !repeats()) {
      bodies.forEach(
          (actor, body) -> {
            if (actor != plan.move(last).next()) {
              body.add("expect(0, latest_step); /* No step leads here. */");
            }
          });
    }
    return bodies;
  }

  private boolean repeats() {
    return reproduction.conditions().rounds() > 1;
  }

  private boolean is(Symptom.Effect effect) {
    return finding.symptom().effect() == effect;
  }

  private List<String> body(int actor) {
    return bodies.computeIfAbsent(actor, unused -> new ArrayList<>());
  }

  private void take(int index) {
    Move move = plan.move(index);
    boolean fails = index == finding.step() && !is(Symptom.Effect.LEAK);
    List<String> body = body(move.actor());
    if (index == symptom.earlierMove) {
      body.addAll(symptom.beforeEarlier);
    }
    if (plan.schedule().steps().stream().anyMatch(step -> step.fp() != 0)
        && (!move.implied() || move.operation() == Operation.CREATE)) {
      body.add(
          "sca_arch_set_control(0x%x);"
              .formatted(reproduction.cell().arch().fpControl().flipped(move.step().fp())));
    }
    if (fails) {
      body.add(Program.WATCH);
      body.addAll(symptom.before);
    }
    if (move.operation().switches()) {
      depart(move, body);
    }
    String action = action(move, index + 1);
    if (!action.isEmpty()) {
      body.add(move.implied() ? action : action + " /* " + plan.describe(index) + " */");
    }
    List<String> next = body(move.next());
    if (move.operation().switches()) {
      arrive(move, next);
    } else if (move.operation() == Operation.RETIRE) {
      next.add("pthread_join(threads[" + Actors.name(move.actor()) + "], NULL);");
    }
    if (index == symptom.earlierMove) {
      next.addAll(symptom.afterEarlier);
    }
    if (fails) {
      next.addAll(symptom.after);
      next.add(repeats() ? "now->watching = 0;" : Program.PASS);
    }
  }

  private boolean isStepped() {
    return reproduction.conditions().signals() > 0 || is(Symptom.Effect.SWITCH_ALIGNMENT);
  }

  private void depart(Move move, List<String> body) {
    if (is(Symptom.Effect.WRONG_PLACE)) {
      body.add("latest_step = " + move.number() + ";");
    }
    if (is(Symptom.Effect.DEAD_BYTES_SAVED) && !Actors.isRoot(move.actor())) {
      body.add("mark(__builtin_frame_address(0) - 8192, 2); /* far below sp */");
    }
    if (around.wrapper().equals(Surroundings.EXCEPTIONS)) {
      body.add("next_site = IN_" + move.step().site().name() + ";");
    }
    if (isStepped()) {
      body.add("start_stepping();");
    }
  }

  private void arrive(Move move, List<String> body) {
    if (isStepped()) {
      body.add("stepping = 0;");
    }
    if (move.enters() && needsTops()) {
      body.add(noteTop(move.next()));
    }
    if (is(Symptom.Effect.WRONG_PLACE)) {
      body.add("expect(" + move.number() + ", latest_step);");
    }
  }

  boolean needsTops() {
    return reproduction.uses(Operation.FILL)
        || reproduction.uses(Operation.OVERFLOW)
        || reproduction.watches(Watch.FRAME_LINKS);
  }

  static String noteTop(int actor) {
    return "top[" + Actors.name(actor) + "] = (uintptr_t)__builtin_frame_address(0);";
  }

  private String action(Move move, int serial) {
    int target = move.step().target();
    boolean contexts = reproduction.adapter().hasContexts();
    return switch (move.operation()) {
      case RESUME, YIELD, TRANSFER -> switchAway(move, serial);
      case FINISH -> contexts ? switchAway(move, serial) : "return;";
      case CREATE, OPEN_STACK -> creation(move);
      case DESTROY -> contexts ? "" : "sc_destroy(" + handle(target) + ");";
      case FILL ->
          "fill(%s, %s - %d);"
              .formatted(Actors.name(move.actor()), move.stack().sizeWord(), StackSpec.ALLOWANCE);
      case OVERFLOW -> "find_floor();";
      case CLOSE_STACK -> "sc_shared_stack_destroy(" + Actors.stackName(target) + ");";
      case HAND_OVER -> handOver(target);
      case RETIRE -> {
        thread = Actors.ROOT;
        yield "sem_post(&turn[root]);";
      }
    };
  }

  private String creation(Move move) {
    StackSpec stack = move.stack();
    String name = Actors.name(move.step().target());
    String call;
    if (move.operation() == Operation.OPEN_STACK) {
      call = "sc_shared_stack_create(" + stack.sizeWord() + ")";
    } else {
      body(move.step().target());
      if (reproduction.adapter().hasContexts()) {
        return "make(%1$s, run_%1$s, %2$s, %3$d);"
            .formatted(name, stack.sizeWord(), stack.offset());
      }
      call =
          "sc_create(run_%s, %s, %s, %s)"
              .formatted(
                  name,
                  is(Symptom.Effect.ARGUMENT) ? "ARGUMENT" : "NULL",
                  stack.sizeWord(),
                  stack.isShared() ? Actors.stackName(stack.shared()) : "NULL");
    }
    String assignment = created(move) + " = " + call;
    if (reproduction.conditions().failingCall() != 0) {
      assignment = "creating = 1, " + assignment + ", creating = 0";
    } else if (!stack.isExtreme()) {
      return assignment + ";";
    }
    return "%s; if (%s == NULL) %s /* It may refuse. */"
        .formatted(assignment, created(move), Program.PASS);
  }

  /** The variable for what this move creates. */
  static String created(Move move) {
    int target = move.step().target();
    return move.operation() == Operation.OPEN_STACK ? Actors.stackName(target) : handle(target);
  }

  private String handOver(int to) {
    String name = Actors.name(to);
    String start =
        bodies.containsKey(to)
            ? ""
            : "pthread_create(&threads[%1$s], NULL, run_%1$s, NULL); ".formatted(name);
    String from = Actors.name(thread);
    thread = to;
    return start + "hand_over(%s, %s);".formatted(from, name);
  }

  private String switchAway(Move move, int serial) {
    String function = reproduction.functionFor(move).orElseThrow();
    List<String> arguments = new ArrayList<>();
    if (reproduction.adapter().hasContexts()) {
      arguments.add(handle(move.actor()));
    }
    if (reproduction.adapter().hasContexts() || move.operation().hasTarget()) {
      arguments.add(handle(move.next()));
    }
    if (!around.frames() && around.wrapper().isEmpty()) {
      return function + "(" + String.join(", ", arguments) + ");";
    }
    arguments.addAll(Collections.nCopies(2 - arguments.size(), "NULL"));
    String call =
        "%d, %s%s, %s"
            .formatted(
                serial,
                function,
                around.wrapper().equals(Surroundings.LOCALS) ? "_inlined" : "",
                String.join(", ", arguments));
    return around.frames()
        ? "with_frame(%d, %s);".formatted(frameBytes(move), call)
        : around.wrapper() + "(" + call + ");";
  }

  static long frameBytes(Move move) {
    return LEAST_FRAME + move.step().stackBytes();
  }

  private static String handle(int actor) {
    return "handle[" + Actors.name(actor) + "]";
  }
}
