package dev.switchcheck.generator;

import static dev.switchcheck.generator.Uniform.among;
import static dev.switchcheck.generator.Uniform.below;
import static dev.switchcheck.generator.Uniform.listOf;

import dev.switchcheck.switching.ScheduleMix;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleFeature;
import dev.switchcheck.switching.schedule.Site;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * What becomes a step once it is known who runs and who is free. Any list of choices gives a valid
 * schedule, so jqwik can drop or shrink them freely.
 *
 * @param pick which coroutine or thread, or how many coroutines
 * @param stack for a coroutine that the step creates
 * @param frames under a switch that the step makes
 * @param fp the floating-point control bits to flip
 */
record StepChoice(Action action, int pick, StackSpec stack, FrameChoice frames, int fp, Site site) {
  private static final int KIB = 1024;
  private static final List<Integer> ROUND_SIZES_KIB = List.of(64, 64, 32, 32, 16, 16, 20, 128);
  private static final List<Integer> SHARED_STACKS = List.of(0, 0, 0, 0, 0, 1, 1, 1, 2);
  private static final int MOST_DEPTH = 12;

  /** The first is the plainest. */
  enum Action {
    RESUME_OLD,
    YIELD,
    RESUME_NEW,
    FINISH,
    TRANSFER,
    CREATE,
    DESTROY,
    FILL,
    OVERFLOW,
    HAND_OVER,
    RESUME_MANY_NESTED,
    START_MANY
  }

  /**
   * The frames under a switch.
   *
   * @param bytes of each frame; if {@code large}, how far each is below the largest that fits
   */
  record FrameChoice(boolean large, int bytes, int depth) {
    Step applyTo(Step step, int room) {
      int most = room / depth - Step.FRAME_OVERHEAD;
      return step.withFrames(
          Math.max(1, large ? most - bytes % (1 + most / 4) : Math.min(bytes, most)), depth);
    }
  }

  static Arbitrary<Schedule> schedules(ScheduleMix mix, int length) {
    Arbitrary<Site> site =
        among(
            mix.has(ScheduleFeature.EXCEPTION_SITES)
                ? List.of(Site.PLAIN, Site.CATCH, Site.CLEANUP)
                : mix.has(ScheduleFeature.CALLER_SHAPES)
                    ? List.of(Site.PLAIN, Site.VECTORS, Site.ARRAY)
                    : List.of(Site.PLAIN));
    Arbitrary<StepChoice> choice =
        Combinators.combine(
                actions(mix),
                below(Actors.LEAST_CAPACITY),
                stacks(mix),
                frames(mix),
                fpFlips(mix),
                site)
            .as(StepChoice::new);
    return listOf(choice, length).map(choices -> ScheduleBuilder.build(choices, mix));
  }

  private static Arbitrary<Action> actions(ScheduleMix mix) {
    List<Action> perMille = new ArrayList<>();
    for (Action action : Action.values()) {
      int share =
          switch (action) {
            case RESUME_OLD -> 0;
            case YIELD -> 270;
            case RESUME_NEW -> 70;
            case FINISH -> 40;
            case TRANSFER -> mix.has(ScheduleFeature.MANY_TRANSFERS) ? 300 : 60;
            case CREATE -> 20;
            case DESTROY -> 60;
            case FILL -> mix.has(ScheduleFeature.FILLS) ? 80 : 0;
            case OVERFLOW -> mix.has(ScheduleFeature.OVERFLOWS) ? 80 : 0;
            case HAND_OVER -> mix.has(ScheduleFeature.THREADS) ? 120 : 0;
            case RESUME_MANY_NESTED -> mix.has(ScheduleFeature.DEEP_CHAINS) ? 10 : 1;
            case START_MANY -> 1;
          };
      perMille.addAll(Collections.nCopies(share, action));
    }
    perMille.addAll(0, Collections.nCopies(1000 - perMille.size(), Action.RESUME_OLD));
    return among(perMille);
  }

  private static Arbitrary<StackSpec> stacks(ScheduleMix mix) {
    int sharedPercent =
        !mix.abilities().sharedStacks()
            ? 0
            : mix.has(ScheduleFeature.CROWDED_STACKS)
                ? 85
                : mix.has(ScheduleFeature.SHARED_STACKS) ? 35 : 0;
    Arbitrary<Integer> oddBytes = below(12 * KIB).map(value -> Math.max(0, value - 8 * KIB));
    Arbitrary<Integer> offset = below(128).map(value -> Math.max(0, value - 64));
    Arbitrary<Boolean> shared = below(100).map(value -> value >= 100 - sharedPercent);
    return Combinators.combine(
            among(ROUND_SIZES_KIB), oddBytes, offset, shared, among(SHARED_STACKS))
        .as(
            (kib, odd, skew, shares, index) ->
                shares
                    ? StackSpec.shared(index, kib * KIB + odd)
                    : new StackSpec(kib * KIB + odd, skew, StackSpec.PRIVATE));
  }

  private static Arbitrary<FrameChoice> frames(ScheduleMix mix) {
    int largePerMille = mix.has(ScheduleFeature.LARGE_FRAMES) ? 40 : 3;
    Arbitrary<Integer> depth =
        below(4 * MOST_DEPTH).map(value -> Math.max(1, value + 1 - 3 * MOST_DEPTH));
    return Combinators.combine(below(1000), below(8 * KIB), depth)
        .as(
            (scale, bytes, frames) -> {
              int limit = scale >= 1000 - 4 * largePerMille ? 8 * KIB : scale >= 700 ? 512 : 64;
              return new FrameChoice(
                  scale >= 1000 - largePerMille,
                  1 + (bytes + Step.SMALLEST_FRAME - 1) % limit,
                  frames);
            });
  }

  /** No bit, one bit or any bits. */
  private static Arbitrary<Integer> fpFlips(ScheduleMix mix) {
    return mix.has(ScheduleFeature.FP_CHANGES)
        ? Combinators.combine(below(8), below(256))
            .as((kind, bits) -> kind < 2 ? 0 : kind < 5 ? 1 << (bits % 8) : bits)
        : Arbitraries.just(0);
  }
}
