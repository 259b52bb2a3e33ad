package dev.switchcheck.judge;

import dev.switchcheck.agent.Observation;
import dev.switchcheck.agent.Observation.Damaged;
import dev.switchcheck.agent.Observation.Ended;
import dev.switchcheck.agent.Run;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Rules about the memory around stacks, and about what is left when all is destroyed. */
public final class Memory {
  public static final Judge IN_BOUNDS = Judge.claiming(Finding.Cause.OUT_OF_BOUNDS);
  public static final Judge RECORDS_INTACT = Judge.claiming(Finding.Cause.MEMORY_DAMAGED);
  public static final Judge NO_LEAK = (run, derailment) -> leak(run);

  private Memory() {}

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
                  + Provenance.value(run, damage.address())
                  + ", which is not allocated";
          case NO_SIGNAL_ROOM ->
              damage.size() == 0
                  ? "sp is "
                      + Provenance.value(run, damage.address())
                      + ", with no room for a signal frame below it"
                  : "sp points %d bytes into %s, with no room for a signal frame below it"
                      .formatted(damage.address() - damage.start(), what);
        };
    boolean overrun = damage.kind() == Damaged.Kind.ABOVE || damage.kind() == Damaged.Kind.BELOW;
    Finding.Cause cause =
        overrun && damage.fromCreation()
            ? Finding.Cause.OUT_OF_BOUNDS
            : Finding.Cause.MEMORY_DAMAGED;
    List<String> details = List.of("seen at " + run.plan().describe(damage.step()));
    return new Finding(damage.step(), cause, headline, details, run.ending().frames());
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

  /** Pools may grow for a while; a leak is still growing in both of the last two quarters. */
  private static Optional<Finding> leak(Run run) {
    List<Ended> rounds = run.rounds();
    int quarter = rounds.size() / 4;
    if (rounds.size() < run.plan().schedule().conditions().rounds() || quarter == 0) {
      return Optional.empty();
    }
    List<Ended> samples =
        IntStream.of(2, 1, 0)
            .mapToObj(back -> rounds.get(rounds.size() - 1 - back * quarter))
            .toList();
    return growth(samples, quarter, Ended::heapBytes, "heap")
        .or(() -> growth(samples, quarter, Ended::mappedBytes, "mappings"));
  }

  private static Optional<Finding> growth(
      List<Ended> samples, int quarter, Function<Ended, Long> bytes, String what) {
    List<Long> sizes = samples.stream().map(bytes).toList();
    if (sizes.get(0) >= sizes.get(1) || sizes.get(1) >= sizes.get(2)) {
      return Optional.empty();
    }
    long each = (sizes.get(2) - sizes.get(1)) / quarter;
    return Optional.of(
        Finding.of(
            samples.get(2),
            "each round leaks about %d bytes of %s".formatted(each, what),
            sizes.get(2) + " bytes are still allocated, with every coroutine destroyed"));
  }
}
