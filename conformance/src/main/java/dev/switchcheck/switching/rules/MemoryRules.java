package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Damaged;
import dev.switchcheck.switching.agent.Observation.Ended;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Rules about the memory around stacks, and about what is left when all is destroyed. */
public final class MemoryRules {
  public static final Judge IN_BOUNDS = Judge.claiming(Finding.Cause.OUT_OF_BOUNDS);
  public static final Judge RECORDS_INTACT = Judge.claiming(Finding.Cause.MEMORY_DAMAGED);
  public static final Judge NO_LEAK = (run, divergence) -> leak(run);

  /**
   * Shadow stacks may pile up with the rest of a coroutine, in a pool or in a leak that is another
   * check's. Those of contexts do, because no adapter function destroys one.
   */
  public static final Judge NO_SHADOW_LEAK =
      (run, divergence) ->
          leak(run).isPresent()
                  || run.all(Observation.Created.class).anyMatch(created -> created.stack() != 0)
              ? Optional.empty()
              : growth(run, Ended::shadowBytes, "shadow stack");

  public static final Judge CLEAN_REFUSAL =
      Judge.each(Observation.Compared.class, MemoryRules::refusal);

  /** Between the two measurements of lifecycle.c. */
  private static final int REFUSALS_MEASURED = 16;

  private MemoryRules() {}

  static Finding describe(Run run, Damaged damage) {
    long above = damage.address() - damage.start() - damage.size();
    String what = name(run, damage);
    String headline =
        switch (damage.kind()) {
          case ABOVE -> "memory was written %d bytes past the top of %s".formatted(above, what);
          case BELOW ->
              "memory was written %d bytes below %s"
                  .formatted(damage.start() - damage.address(), what);
          case AFTER_FREE ->
              "%s was used after it was freed, at offset %d"
                  .formatted(what, damage.address() - damage.start());
          case BAD_FREE ->
              "free was given "
                  + ValueOrigins.value(run, damage.address())
                  + ", which is not allocated";
          case NO_SIGNAL_ROOM ->
              damage.size() == 0
                  ? "sp is "
                      + ValueOrigins.value(run, damage.address())
                      + ", with no room for a signal frame below it"
                  : "sp points %d bytes into %s, with no room for a signal frame below it"
                      .formatted(damage.address() - damage.start(), what);
        };
    boolean overrun = damage.kind() == Damaged.Harm.ABOVE || damage.kind() == Damaged.Harm.BELOW;
    Finding.Cause cause =
        overrun && damage.fromCreation()
            ? Finding.Cause.OUT_OF_BOUNDS
            : Finding.Cause.MEMORY_DAMAGED;
    List<String> details = List.of("seen at " + run.plan().describe(damage.step()));
    Symptom.Effect symptom =
        switch (damage.kind()) {
          case ABOVE -> damage.fromCreation() ? Symptom.Effect.FENCE_ABOVE : Symptom.Effect.OVERRUN;
          case BELOW, NO_SIGNAL_ROOM -> Symptom.Effect.FENCE_BELOW;
          case AFTER_FREE -> Symptom.Effect.AFTER_FREE;
          case BAD_FREE -> Symptom.Effect.BAD_FREE;
        };
    return new Finding(damage.step(), cause, headline, details, run.ending().frames())
        .seenAs(symptom);
  }

  private static String name(Run run, Damaged damage) {
    for (Observation.Created created : run.all(Observation.Created.class).toList()) {
      Move move = run.move(created);
      if (move.operation() == Operation.CREATE
          && (created.stack() == damage.start() || created.handle() == damage.start())) {
        String part =
            created.stack() == damage.start()
                ? "stack"
                : created.stack() != 0 ? "context" : "record";
        return "the %s of %s (%d bytes)"
            .formatted(part, Actors.title(move.step().target()), damage.size());
      }
    }
    return "a block of "
        + damage.size()
        + " bytes that the library allocated"
        + (damage.fromCreation() ? " at creation" : "");
  }

  private static Optional<Finding> refusal(Run run, Observation.Compared held) {
    long each = (held.found() - held.expected()) / REFUSALS_MEASURED;
    if (held.state() != Observation.Compared.Aspect.HELD_BYTES || each <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
            held,
            "each refused creation leaks about %d bytes".formatted(each),
            "seen at " + run.plan().describe(held.step())));
  }

  private static Optional<Finding> leak(Run run) {
    return growth(run, Ended::heapBytes, "heap")
        .or(() -> growth(run, Ended::mappedBytes, "mappings"));
  }

  /** Pools may grow for a while; a leak is still growing in both of the last two quarters. */
  private static Optional<Finding> growth(Run run, Function<Ended, Long> bytes, String what) {
    List<Ended> rounds = run.rounds();
    int quarter = rounds.size() / 4;
    if (rounds.size() < run.plan().schedule().conditions().rounds() || quarter == 0) {
      return Optional.empty();
    }
    List<Ended> samples =
        IntStream.of(2, 1, 0)
            .mapToObj(back -> rounds.get(rounds.size() - 1 - back * quarter))
            .toList();
    List<Long> sizes = samples.stream().map(bytes).toList();
    if (sizes.get(0) >= sizes.get(1) || sizes.get(1) >= sizes.get(2)) {
      return Optional.empty();
    }
    long each = (sizes.get(2) - sizes.get(1)) / quarter;
    return Optional.of(
        Finding.of(
                samples.get(2),
                "each round leaks about %d bytes of %s".formatted(each, what),
                sizes.get(2) + " bytes are still allocated, with every coroutine destroyed")
            .seenAs(Symptom.Effect.LEAK));
  }
}
