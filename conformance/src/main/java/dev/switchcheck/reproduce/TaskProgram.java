package dev.switchcheck.reproduce;

import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.scheduler.ScriptAttempt;
import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.rules.Expectation;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the program for a failed runtime script. It has the steps that were taken, and runs in real
 * time.
 */
record TaskProgram(TaskSymptom symptom, Adapter adapter) {
  private static final Duration LONGEST_RUN = Duration.ofMinutes(3);
  private static final int SHARED_STACK_BYTES = 128 * 1024;

  /** Those that leave a busy machine the most time come first. */
  static List<Program> candidates(List<ScriptAttempt> attempts, Adapter adapter) {
    if (attempts.get(0).finding().isEmpty()) {
      throw new Unshowable("it does not happen on every run");
    }
    List<Program> programs = new ArrayList<>();
    for (long slackMs : List.of(600, 80)) {
      for (ScriptAttempt attempt : attempts) {
        attempt
            .finding()
            .map(finding -> new TaskSymptom(attempt.trace(), finding, slackMs))
            .filter(symptom -> programs.size() < attempts.size() || symptom.missed().isPresent())
            .ifPresent(symptom -> programs.add(new TaskProgram(symptom, adapter).program()));
      }
    }
    return programs;
  }

  private Script script() {
    return symptom.trace().script();
  }

  private Program program() {
    if (symptom.limitMs() > LONGEST_RUN.toMillis()) {
      throw new Unshowable(
          "in real time it would take more than " + LONGEST_RUN.toMinutes() + " minutes");
    }
    List<String> functions = new ArrayList<>();
    String things =
        named(Slot.COND, Slot.STACK).map(name -> "*" + name).collect(Collectors.joining(", "));
    if (!things.isEmpty()) {
      functions.add("static void " + things + ";");
    }
    // A task spawns only later ones, so these need no declarations.
    tasks()
        .boxed()
        .sorted(Comparator.reverseOrder())
        .forEach(
            task ->
                functions.add(
                    Program.function(
                        "void task_" + Slot.TASK.word(task) + "(void *unused)", body(task))));
    functions.add(Program.function("void *run(void *unused)", round()));

    List<String> main =
        new ArrayList<>(
            List.of("signal(SIGPIPE, SIG_IGN);", "stop_after(" + symptom.limitMs() + ");"));
    boolean threads = script().has(Verb.NEW_THREAD);
    if (!threads) {
      main.addAll(threadInit());
    }
    if (symptom.firstWatched() == Expectation.START) {
      main.add(Program.WATCH);
    }
    List<String> round =
        Stream.of(
                threads
                    ? "pthread_t thread; pthread_create(&thread, NULL, run, NULL); pthread_join(thread, NULL);"
                    : "run(NULL);",
                symptom.afterRun())
            .filter(line -> !line.isEmpty())
            .toList();
    main.addAll(script().rounds() > 1 ? Program.repeated(script().rounds(), round) : round);
    if (symptom.finding().isDeath() || script().rounds() > 1) {
      main.add(Program.PASS);
    }
    return new Program(
        "\n" + String.join("\n\n", functions),
        main,
        Helpers.from(
            Map.of("hooks", adapter.functions().contains("sc_enable_hooks")),
            "common",
            "tasks",
            "calls"),
        List.of(),
        "",
        List.of("-O1"),
        symptom.finding().headline(),
        symptom.verdict());
  }

  private List<String> threadInit() {
    return adapter.functions().contains("sc_thread_init")
        ? List.of("sc_thread_init();")
        : List.of();
  }

  private IntStream tasks() {
    return script().steps().stream()
        .flatMapToInt(
            step ->
                step.spawns()
                    ? IntStream.of(step.task(), step.argument(0))
                    : IntStream.of(step.task()))
        .distinct();
  }

  private Stream<String> named(Slot... slots) {
    return script().steps().stream()
        .flatMap(
            step ->
                Stream.of(slots)
                    .filter(step.verb().slots()::contains)
                    .map(slot -> slot.word(step.argument(step.verb().slots().indexOf(slot)))))
        .distinct();
  }

  private List<String> round() {
    List<String> lines = new ArrayList<>(script().has(Verb.NEW_THREAD) ? threadInit() : List.of());
    for (ScriptStep step : script().steps()) {
      if (step.verb() == Verb.EMPTY_RUN) {
        lines.add("sc_run(); /* with no task */");
      } else if (step.verb() == Verb.SPAWN_LACKING) {
        lines.add("spawn_lacking(" + step.argument(0) + ");");
      }
    }
    named(Slot.COND).forEach(name -> lines.add(name + " = sc_cond_create();"));
    named(Slot.STACK)
        .forEach(
            name -> lines.add(name + " = sc_shared_stack_create(" + SHARED_STACK_BYTES + ");"));
    channels().forEach(channel -> lines.add(TaskSteps.opening(channel) + ";"));
    script().firstTasks().stream()
        .forEach(task -> lines.add("sc_spawn(task_" + Slot.TASK.word(task) + ", NULL);"));
    lines.add("sc_run();");
    if (script().rounds() > 1) {
      if (channels().findAny().isPresent()) {
        lines.add("for (int end = 0; end < END_COUNT; end++) close_end(end);");
      }
      named(Slot.COND).forEach(name -> lines.add("sc_cond_destroy(" + name + ");"));
      named(Slot.STACK).forEach(name -> lines.add("sc_shared_stack_destroy(" + name + ");"));
    }
    lines.add("return unused;");
    return lines;
  }

  /** Those that are open before the tasks start. */
  private IntStream channels() {
    Set<Integer> openedLater =
        script().steps().stream()
            .filter(step -> step.verb() == Verb.OPEN_AT)
            .map(step -> step.argument(0))
            .collect(Collectors.toSet());
    return script().steps().stream()
        .flatMapToInt(
            step ->
                IntStream.range(0, step.arguments().size())
                    .filter(i -> step.verb().slots().get(i) == Slot.END)
                    .map(i -> step.argument(i) / 2))
        .distinct()
        .filter(channel -> !openedLater.contains(channel));
  }

  private List<String> body(int task) {
    List<String> lines = new ArrayList<>();
    if (script().comparesCalls()) {
      lines.add("sc_enable_hooks();");
    }
    if (isMissed(task, Expectation.START)) {
      lines.add(Program.PASS);
    }
    OptionalInt lack = OptionalInt.empty();
    for (int index : taken(task)) {
      ScriptStep step = script().steps().get(index);
      if (step.hasFillers()) {
        lines.add(
            (lines.stream().anyMatch(line -> line.contains("with_fillers"))
                    ? ""
                    : "struct pollfd *")
                + TaskSteps.fillers(step));
        lack.ifPresent(allocation -> lines.add("begin_shortage(" + allocation + ");"));
      }
      lines.addAll(statements(index));
      if (step.hasFillers() && lack.isPresent()) {
        lines.add("end_shortage();");
        lack = OptionalInt.empty();
      } else if (step.verb() == Verb.POLL_LACKING) {
        lack = OptionalInt.of(step.argument(0));
      }
    }
    return lines;
  }

  /** A hooked step that the agent left out was called, and the next one came with no return. */
  private List<Integer> taken(int task) {
    List<Event> own =
        symptom.events().stream()
            .filter(event -> event.namesStep() && event.task() == task)
            .toList();
    return IntStream.range(0, own.size())
        .filter(i -> own.get(i).kind() == Event.Kind.RETURNED || i == own.size() - 1)
        .mapToObj(i -> own.get(i).step())
        .distinct()
        .toList();
  }

  private boolean isMissed(int task, int step) {
    return script().rounds() == 1
        && symptom
            .missed()
            .filter(expected -> expected.task() == task && expected.step() == step)
            .isPresent();
  }

  private List<String> statements(int index) {
    ScriptStep step = script().steps().get(index);
    String expression =
        script().comparesCalls()
            ? new HookedStep(step, symptom.plainWaitMs(index)).expression()
            : TaskSteps.expression(step);
    List<String> lines = new ArrayList<>();
    if (index == symptom.firstWatched()) {
      lines.add(Program.WATCH);
    }
    String statement = expression + "; /* " + step + " */";
    if (symptom.isWrongReturnOf(index)) {
      lines.add("double began = milliseconds();");
      lines.add("errno = EINTR; /* left by some earlier call */");
      lines.add((TaskSteps.hasResult(step) ? "long result = " : "") + statement);
      lines.add("if (" + symptom.wrongReturn() + ") " + TaskSymptom.FAIL);
    } else if (!expression.isEmpty()) {
      lines.add(statement);
    }
    if (script().has(Verb.FORK_SLEEPER)) {
      lines.add("if (is_sleeper) return;");
    }
    if (symptom.isOverdueAfter(index)) {
      lines.add(TaskSymptom.FAIL);
    } else if (isMissed(step.task(), index)
        || (symptom.isWrongReturnOf(index) && script().rounds() == 1)) {
      lines.add(Program.PASS);
    }
    return lines;
  }
}
