package dev.switchcheck.reproduce;

import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.Symptom;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Site;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Makes the program for a failed schedule of switches. */
record SwitchProgram(Reproduction reproduction, Finding finding, Surroundings around) {
  private static final int PATIENCE_SECONDS = 5;

  /** With these, a crash is the same fault: it comes of using what the program looks at. */
  private static final Set<Symptom.Effect> FATAL =
      Set.of(Symptom.Effect.MOVED_SP, Symptom.Effect.AFTER_FREE, Symptom.Effect.BACKTRACE);

  /** Damage of these kinds can also crash compiled code before it has looked. */
  private static final Set<Symptom.Effect> DAMAGING =
      Set.of(Symptom.Effect.REGISTER, Symptom.Effect.LOCALS, Symptom.Effect.FRAMES);

  /** The smallest first. */
  static List<Program> candidates(Reproduction reproduction) {
    Finding finding =
        reproduction.finding().orElseThrow(() -> new Unshowable("it does not happen on every run"));
    if (reproduction.conditions().lanes() > 1) {
      throw new Unshowable(
          "it takes a race between threads, which a small program cannot be sure to show");
    }
    if (finding.symptom().effect() == Symptom.Effect.NONE) {
      throw Unshowable.needsHarness();
    }
    List<Program> programs = new ArrayList<>();
    Surroundings.toTry(reproduction, finding.symptom().effect())
        .forEach(
            around -> programs.add(new SwitchProgram(reproduction, finding, around).program()));
    if (DAMAGING.contains(finding.symptom().effect())) {
      programs.add(
          programs
              .get(0)
              .showing(
                  "a crash at " + reproduction.plan().describe(finding.step()),
                  Program.Conditions.CRASH));
    }
    return programs;
  }

  private boolean is(Symptom.Effect effect) {
    return finding.symptom().effect() == effect;
  }

  private Program program() {
    SymptomStatements symptom = new SymptomStatements(reproduction, finding);
    SwitchSteps steps = new SwitchSteps(reproduction, finding, around, symptom);
    Map<Integer, List<String>> bodies = steps.bodies();
    Set<Integer> actors = new TreeSet<>(bodies.keySet());
    int rounds = reproduction.conditions().rounds();

    List<String> main =
        new ArrayList<>(List.of("alarm(" + (PATIENCE_SECONDS + rounds / 20) + ");"));
    main.addAll(symptom.setUp);
    main.addAll(threadSetUp(Actors.ROOT, steps));
    List<String> rootSteps = Objects.requireNonNull(bodies.remove(Actors.ROOT));
    if (is(Symptom.Effect.LEAK)) {
      main.add(Program.WATCH);
      rootSteps.add("check_growth(round, " + rounds + ");");
    }
    main.addAll(rounds > 1 ? Program.repeated(rounds, rootSteps) : rootSteps);
    if (rounds > 1) {
      main.add(Program.PASS);
    }

    List<String> functions = new ArrayList<>();
    bodies.forEach((actor, body) -> functions.add(0, function(actor, body, steps)));
    List<String> globals = new ArrayList<>(symptom.globals);
    reproduction.plan().moves().stream()
        .filter(move -> move.operation() == Operation.OPEN_STACK)
        .forEach(move -> globals.add("static void *" + SwitchSteps.created(move) + ";"));
    if (around.ownHeap()) {
      symptom.unnamed.add("allocate");
    }
    globals.add("\n" + String.join("\n\n", functions));
    String names = actors.stream().map(Actors::name).collect(Collectors.joining(", "));
    String helpers =
        "enum { "
            + names
            + ", ACTORS = "
            + actors.size()
            + " };"
            + Helpers.from(Map.of(), "common")
            + Helpers.ofPort(reproduction.cell().arch())
            + helpers();
    String cxx =
        around.wrapper().equals(Surroundings.EXCEPTIONS)
            ? Helpers.render("exceptions", Map.of())
            : "";
    return new Program(
        String.join("\n", globals),
        main,
        helpers,
        symptom.unnamed,
        cxx,
        flags(),
        finding.headline(),
        verdict());
  }

  private List<String> threadSetUp(int root, SwitchSteps steps) {
    List<String> lines = new ArrayList<>();
    if (reproduction.adapter().functions().contains("sc_thread_init")) {
      lines.add("sc_thread_init();");
    }
    if (reproduction.adapter().hasContexts()) {
      lines.add("handle[" + Actors.name(root) + "] = NEW_CONTEXT;");
    }
    if (steps.needsTops()) {
      lines.add(SwitchSteps.noteTop(root));
    }
    return lines;
  }

  private String function(int actor, List<String> body, SwitchSteps steps) {
    String name = Actors.name(actor);
    if (!Actors.isRoot(actor)) {
      return Program.function("void run_" + name + "(void *argument)", body);
    }
    List<String> lines = new ArrayList<>(List.of("sem_wait(&turn[" + name + "]);"));
    lines.addAll(threadSetUp(actor, steps));
    lines.addAll(body);
    lines.add("return unused;");
    return Program.function("void *run_" + name + "(void *unused)", lines);
  }

  private Program.Conditions verdict() {
    if (is(Symptom.Effect.DEATH)) {
      return Program.Conditions.ofDeath(reproduction.ending());
    }
    boolean fatal = FATAL.contains(finding.symptom().effect());
    return new Program.Conditions(
        Program.Conditions.EXITED_WITH_FAULT
            + (fatal ? " || (" + Program.Conditions.CRASH.shown() + ")" : ""),
        Program.Conditions.EXITED_WITHOUT,
        !fatal);
  }

  /** The cell's own level matters only when the fault is in C locals around a switch. */
  private List<String> flags() {
    return switch (around.wrapper()) {
      case Surroundings.LOCALS -> reproduction.cell().opt().flags();
      case Surroundings.HOLDING, Surroundings.JUNK ->
          List.of("-O1", "-fno-inline", "-fomit-frame-pointer");
      default -> List.of("-O1", "-fno-inline", "-fno-omit-frame-pointer");
    };
  }

  private String helpers() {
    Architecture arch = reproduction.cell().arch();
    RunConditions conditions = reproduction.conditions();
    Map<String, Object> values = new HashMap<>();
    values.put("ownHeap", around.ownHeap());
    values.put("pageSize", conditions.pageSize() == 0 ? List.of() : List.of(conditions.pageSize()));
    values.put("failingCall", conditions.failingCall());
    values.put(
        "held",
        is(Symptom.Effect.REGISTER)
            ? List.of(held(arch.calleeSaved().get(finding.symptom().index())))
            : List.of());
    values.put(
        "integers",
        arch.calleeSaved().stream()
            .filter(each -> each.kind() == Register.Bank.INTEGER)
            .map(Register::name)
            .toList());
    Site site = departure().step().site();
    values.put("leftAt", reproduction.plan().move(finding.step()).departure() + 1);
    values.put("watchedBytes", SwitchSteps.frameBytes(departure()));
    values.put("site", Map.of("scalars", site == Site.PLAIN, "vectors", site == Site.VECTORS));
    values.put("callers", callers());
    values.put("exceptionTest", exceptionTest());
    values.put(
        "innerCall",
        around.wrapper().isEmpty()
            ? "call(first, second);"
            : around.wrapper() + "(step, call, first, second);");
    values.put("checksLocals", is(Symptom.Effect.LOCALS));
    values.put("checksFrames", is(Symptom.Effect.FRAMES));
    values.put("checksFrees", is(Symptom.Effect.BAD_FREE));
    values.put("checksSp", is(Symptom.Effect.SWITCH_ALIGNMENT));
    values.put("signalFrames", conditions.signals() > 0);
    values.put("alignment", arch.stack().alignment());
    values.put("redZone", arch.stack().redZone());
    return Helpers.from(values, "actors", "memory", "switches");
  }

  private static Map<String, Object> held(Register register) {
    Register.Declaration variable = register.variable();
    return Map.of(
        "name",
        register.name(),
        "type",
        switch (register.kind()) {
          case FLOAT -> "double";
          case VECTOR -> "uint64_t __attribute__((vector_size(16)))";
          default -> "uintptr_t";
        },
        "variable",
        variable.name().isEmpty() ? "" : " __asm__(\"" + variable.name() + "\")",
        "constraint",
        variable.constraint(),
        "load",
        variable.load(),
        "store",
        variable.store(),
        "half",
        register.name().contains("high") ? 1 : 0,
        "isHigh",
        register.name().contains("high"),
        "mask",
        "0x%x".formatted(register.mask()));
  }

  /** The move at which the actor who lost something had left. */
  private Move departure() {
    Move move = reproduction.plan().move(finding.step());
    return move.departure() == Move.ENTRY ? move : reproduction.plan().move(move.departure());
  }

  private List<Map<String, String>> callers() {
    return reproduction.plan().moves().stream()
        .limit(reproduction.conditions().rounds() > 1 ? Long.MAX_VALUE : finding.step() + 1)
        .filter(move -> move.operation().switches())
        .flatMap(move -> reproduction.functionFor(move).stream())
        .distinct()
        .map(
            name ->
                Map.of(
                    "name",
                    name,
                    "arguments",
                    name.equals("sc_yield") ? "" : name.equals("sc_context_switch") ? "a, b" : "a"))
        .toList();
  }

  private List<String> exceptionTest() {
    return switch (finding.symptom().effect()) {
      case INHERITED_EXCEPTIONS -> List.of("expect(0, seen[0]);");
      case CAUGHT_EXCEPTION -> List.of("expect(step, seen[1]);");
      case EXCEPTIONS_IN_FLIGHT -> List.of("expect(site == IN_CLEANUP, seen[2]);");
      default -> List.of();
    };
  }
}
