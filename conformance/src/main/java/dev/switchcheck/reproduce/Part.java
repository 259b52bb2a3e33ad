package dev.switchcheck.reproduce;

import dev.switchcheck.judge.Finding;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Something that an emitted program looks at or sets up. Templates have a section for each; a part
 * with code of its own also has a template, which comes after those of the parts before it.
 */
enum Part {
  ARGUMENT(false),
  ALIGNMENT(false),
  FRAMES(false),
  REGISTERS(true),
  FIXED(true),
  LOCALS(true),
  CONTROL(true),
  OWN_CONTROL(false),
  INITIAL_CONTROL(true),
  HEAP(true),
  MAPPINGS(true),
  FENCES(true),
  LEAKS(true),
  FLOOR(true),
  GUARD(false),
  WIDE_GUARD(false),
  SAME_ADDRESSES(false),
  MARKERS(true),
  LIVE_MARKER(false),
  DEAD_MARKER(false),
  WALK(true),
  LINKS(false),
  THREADS(true),
  EXCEPTIONS(true),
  TRAPS(true),
  LEGAL_SP(false),
  SIGNAL_FRAMES(false);

  private final boolean hasTemplate;

  Part(boolean hasTemplate) {
    this.hasTemplate = hasTemplate;
  }

  /** Whether it makes the call to the adapter, which only one part of a program can. */
  boolean makesTheCall() {
    return this == REGISTERS || this == LOCALS || this == EXCEPTIONS;
  }

  Optional<String> template() {
    return hasTemplate ? Optional.of(name().toLowerCase(Locale.ROOT)) : Optional.empty();
  }

  /** The sets of parts that may show the finding, smallest first; none if no program can. */
  static List<Set<Part>> candidates(Scene scene, Finding finding) {
    Optional<List<Part>> own =
        finding.cause() == Finding.Cause.RULE
            ? forRule(scene.check())
            : Optional.of(forDerailment(scene, finding.cause()));
    if (own.isEmpty()) {
      return List.of();
    }
    Set<Part> least = EnumSet.noneOf(Part.class);
    least.addAll(own.get());
    least.addAll(forSchedule(scene));
    // Some faults show only with deep frames, on dirty memory, or with junk in the registers.
    Set<Part> most = EnumSet.of(FRAMES, HEAP, MAPPINGS);
    most.addAll(least);
    if (least.stream().noneMatch(Part::makesTheCall) && !least.contains(WALK)) {
      most.add(REGISTERS);
    }
    if (least.contains(FRAMES) || scene.check().startsWith("schedule.")) {
      most.add(FENCES);
    }
    return Stream.of(least, most).distinct().toList();
  }

  private static Optional<List<Part>> forRule(String check) {
    return Optional.ofNullable(
        switch (check) {
          case "schedule.order", "schedule.nesting", "schedule.transfer" -> List.of();
          case "stack.size", "stack.pages", "hardening.pac" -> List.of();
          case "thread.independent", "thread.migration" -> List.of();
          case "alignment.switch" -> List.of(TRAPS, LEGAL_SP);
          case "signal.switch" -> List.of(FRAMES, REGISTERS, CONTROL, OWN_CONTROL);
          case "unwind.exceptions" -> List.of(EXCEPTIONS);
          case "schedule.argument" -> List.of(ARGUMENT);
          case "registers.integer", "registers.float" -> List.of(REGISTERS);
          case "registers.fixed" -> List.of(FIXED);
          case "registers.compiled", "shared-stack.compiled" -> List.of(LOCALS);
          case "alignment.entry" -> List.of(ALIGNMENT);
          case "stack.contents", "shared-stack.contents" -> List.of(FRAMES);
          case "stack.bounds" -> List.of(HEAP, MAPPINGS, FENCES);
          case "stack.leaks" -> List.of(HEAP, MAPPINGS, LEAKS);
          case "fp.initial" -> List.of(CONTROL, INITIAL_CONTROL);
          case "fp.isolation" -> List.of(CONTROL, OWN_CONTROL);
          case "guard.private", "guard.shared", "guard.pages", "guard.scarcity" -> List.of(GUARD);
          case "guard.size" -> List.of(GUARD, WIDE_GUARD);
          case "shared-stack.addresses" -> List.of(SAME_ADDRESSES);
          case "shared-stack.lazy" -> List.of(HEAP, MARKERS, LIVE_MARKER);
          case "shared-stack.live-bytes" -> List.of(HEAP, MARKERS, DEAD_MARKER);
          case "unwind.tables" -> List.of(HEAP, WALK);
          case "unwind.frame-pointers" -> List.of(FRAMES, HEAP, WALK, LINKS);
          default -> null;
        });
  }

  /** These end a run under any check, whose own rule may or may not be what provoked them. */
  private static List<Part> forDerailment(Scene scene, Finding.Cause cause) {
    return switch (cause) {
      case STACK_CHANGED -> List.of(FRAMES);
      case OUT_OF_BOUNDS, MEMORY_DAMAGED -> List.of(HEAP, MAPPINGS, FENCES);
      default -> forRule(scene.check()).orElse(List.of());
    };
  }

  private static List<Part> forSchedule(Scene scene) {
    List<Part> parts = new ArrayList<>();
    List<Step> steps = scene.plan().schedule().steps();
    if (steps.stream().anyMatch(step -> step.fp() != 0)) {
      parts.add(CONTROL);
    }
    if (steps.stream().anyMatch(step -> step.depth() > 1 || step.frame() > Step.SMALLEST_FRAME)) {
      parts.add(FRAMES);
    }
    if (scene.conditions().pageSize() != 0 || scene.conditions().failingCall() != 0) {
      parts.addAll(List.of(HEAP, MAPPINGS));
    }
    if (scene.conditions().signals() > 0) {
      parts.addAll(List.of(TRAPS, SIGNAL_FRAMES));
    }
    if (scene.uses(Operation.HAND_OVER)) {
      parts.add(THREADS);
    }
    if (scene.uses(Operation.FILL) || scene.uses(Operation.OVERFLOW)) {
      parts.addAll(List.of(HEAP, MAPPINGS, FLOOR));
    }
    return parts;
  }
}
