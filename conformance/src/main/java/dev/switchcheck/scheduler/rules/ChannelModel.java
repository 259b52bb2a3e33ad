package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The model of pipes and socket pairs. It counts their bytes; the kernel says what is ready. */
final class ChannelModel {
  private static final int IN = 1;
  private static final int OUT = 4;
  static final int ERROR = 8;
  private static final int ERROR_OR_HANG_UP = ERROR | 16;
  private static final int INVALID = 32;
  private static final List<Integer> WANTED_EVENTS = List.of(IN, OUT, IN | OUT);

  private final Channel[] channels = new Channel[Slot.CHANNEL.choices()];
  private final List<Waiter> waiters = new ArrayList<>();
  private final boolean[] closingUnderWaiters = new boolean[Slot.END.choices()];

  /** While tasks work, a time-out may pass before the library next looks at its descriptors. */
  private final boolean tasksWork;

  /** The calls that have been under way while a signal handler ran. */
  private final Set<PendingCall> interrupted = new HashSet<>();

  /** One life of a channel. The arrays are by side; bytes count for the side that reads them. */
  private static final class Channel {
    private final boolean[] closed = new boolean[2];
    private final long[] written = new long[2];
    private final long[] offered = new long[2];
    private final long[] read = new long[2];
    private boolean shutDown;
    private boolean hasChosenNumbers;
  }

  /** One end that one call waits for. */
  private static final class Waiter {
    private final PendingCall call;
    private final Channel channel;
    private final int end;
    private final int side;
    private final int wanted;

    /** All events that the end may have had during the call. */
    private int seen;

    private long readySince = Event.NEVER;
    private boolean alwaysReady = true;
    private boolean raced;

    private Waiter(PendingCall call, int entry, Channel[] channels) {
      this.call = call;
      end = call.step().awaitedEnds().get(entry);
      channel = channels[end / 2];
      side = end % 2;
      wanted = WANTED_EVENTS.get(call.step().direction(entry));
    }

    private boolean isClosed() {
      return channel.closed[side];
    }

    private boolean isCutOff() {
      return isClosed() || channel.closed[1 - side] || channel.shutDown;
    }

    private boolean is(Verb verb) {
      return call.step().verb() == verb;
    }
  }

  ChannelModel(boolean tasksWork) {
    this.tasksWork = tasksWork;
    for (int i = 0; i < channels.length; i++) {
      channels[i] = new Channel();
    }
  }

  void observe(Event event) {
    for (Waiter waiter : waiters) {
      int now = waiter.isClosed() ? 0 : event.readinessOf(waiter.end);
      // select(2) tells a writer nothing of a hang-up.
      boolean ready =
          (now & (waiter.wanted | (waiter.wanted == OUT ? ERROR : ERROR_OR_HANG_UP))) != 0;
      waiter.seen |= now;
      waiter.alwaysReady &= ready;
      waiter.readySince = ready ? Math.min(waiter.readySince, event.time()) : Event.NEVER;
    }
  }

  void called(PendingCall call) {
    ScriptStep step = call.step();
    int first = step.argument(0);
    switch (step.verb()) {
      case REOPEN, OPEN_AT -> {
        channels[first] = new Channel();
        channels[first].hasChosenNumbers = step.verb() == Verb.OPEN_AT;
      }
      case HANG_UP -> channels[first / 2].shutDown = true;
      case CLOSE, CLOSE_ANYWAY -> {
        Channel channel = channels[first / 2];
        closingUnderWaiters[first] =
            waiters.stream().anyMatch(waiter -> waiter.channel == channel && waiter.end == first);
        channel.closed[first % 2] = true;
      }
      case WRITE -> channels[first / 2].offered[1 - first % 2] += step.argument(1);
      default -> {}
    }
    for (int entry = 0; entry < step.awaitedEnds().size(); entry++) {
      waiters.add(new Waiter(call, entry, channels));
    }
    allowForUnseenProgress();
  }

  /** A read or write that is under way moves bytes between the kernel's reports. */
  private void allowForUnseenProgress() {
    for (Waiter mover : waiters) {
      for (Waiter other : waiters) {
        if (other != mover && other.channel == mover.channel && !mover.call.step().polls()) {
          int eased = other.side == mover.side ? 0 : mover.is(Verb.WRITE) ? IN : OUT;
          other.seen |= eased;
          other.alwaysReady = false;
          other.raced |= mover.is(Verb.READ) && other.side == mover.side;
        }
      }
    }
  }

  void interrupted() {
    waiters.forEach(waiter -> interrupted.add(waiter.call));
  }

  /** Whether the call failed as it may: it refused something unusual, or a signal ended it. */
  private boolean isExcused(PendingCall call, List<Waiter> own, Event event) {
    return event.value() == -1
        && (call.step().isExtreme()
            || call.step().pollsOneEndTwice()
            || own.stream().anyMatch(waiter -> waiter.channel.hasChosenNumbers)
            || (event.error() == Event.EINTR && interrupted.contains(call)));
  }

  void returned(PendingCall call, Event event, boolean expired) throws RuleViolation {
    List<Waiter> own = waiters.stream().filter(waiter -> waiter.call.equals(call)).toList();
    waiters.removeAll(own);
    if (!isExcused(call, own, event)) {
      switch (call.step().verb()) {
        case POLL, POLL_TWO, POLL_MANY, POLL_FILLERS -> polled(call, own, event, expired);
        case READ -> read(own.get(0), event);
        case WRITE -> wrote(own.get(0), event);
        case CLOSE, CLOSE_ANYWAY -> closed(call, event);
        default -> {}
      }
    }
    if (!own.isEmpty() && !call.step().polls()) {
      // Readiness may have come and gone unseen.
      waiters.stream()
          .filter(waiter -> waiter.channel == own.get(0).channel)
          .forEach(waiter -> waiter.readySince = Event.NEVER);
      observe(event);
    }
  }

  private void closed(PendingCall call, Event event) throws RuleViolation {
    int end = call.step().argument(0);
    if (event.value() != 0) {
      if (!closingUnderWaiters[end] && !channels[end / 2].hasChosenNumbers) {
        throw failed(call, event);
      }
      channels[end / 2].closed[end % 2] = false;
    }
  }

  private static RuleViolation failed(PendingCall call, Event event) {
    return new RuleViolation("%s returned %s for no reason", call, Wording.result(event));
  }

  private void polled(PendingCall call, List<Waiter> own, Event event, boolean expired)
      throws RuleViolation {
    if (event.value() < 0) {
      if (own.stream().noneMatch(Waiter::isClosed)) {
        throw failed(call, event);
      }
      return;
    }
    long fillersSet = call.step().hasFillers() ? event.detail() >> Short.SIZE : 0;
    if (event.value() > 0 && fillersSet != 0) {
      throw new RuleViolation(
          "%s left revents set in %d of the entries that cannot be ready", call, fillersSet);
    }
    int reported = 0;
    for (int entry = 0; entry < own.size(); entry++) {
      Waiter waiter = own.get(entry);
      int revents = revents(event, entry);
      reported += revents == 0 ? 0 : 1;
      if ((revents & ~allowed(waiter, revents)) != 0) {
        throw new RuleViolation(
            "%s gave %s for %s, %s",
            call,
            Wording.events(revents),
            Slot.END.word(waiter.end),
            waiter.isClosed() ? "which had been closed" : "which was not asked for or not true");
      }
      if (event.value() == 0 && waiter.alwaysReady && (!tasksWork || call.step().timeout() == 0)) {
        throw new RuleViolation(
            "%s timed out, though %s was ready all along", call, Slot.END.word(waiter.end));
      }
    }
    if (event.value() != reported) {
      throw new RuleViolation(
          "%s returned %d, and set revents in %d", call, event.value(), reported);
    }
    if (reported == 0 && !expired) {
      throw SchedulerModel.early(call, event);
    }
    if (call.step().pollsOneEndTwice()) {
      requireSameAnswer(call, own.get(0).wanted & own.get(1).wanted, event);
    }
  }

  private static int revents(Event event, int entry) {
    return (int) (event.detail() >> (Short.SIZE * entry) & 0xffff);
  }

  /** What a library knows of an end for one entry, it knows for the other. */
  private static void requireSameAnswer(PendingCall call, int wantedByBoth, Event event)
      throws RuleViolation {
    int first = revents(event, 0);
    int second = revents(event, 1);
    if (((first ^ second) & wantedByBoth) != 0) {
      throw new RuleViolation(
          "%s gave %s for one entry and %s for the other, of the same descriptor",
          call, Wording.events(first), Wording.events(second));
    }
  }

  /** After a hang-up or an error nothing blocks, and select(2) cannot tell more than that. */
  private static int allowed(Waiter waiter, int revents) {
    int trouble = ERROR_OR_HANG_UP | (waiter.isClosed() ? INVALID : 0);
    boolean broken =
        (waiter.seen & ERROR_OR_HANG_UP) != 0 || (waiter.isClosed() && (revents & trouble) != 0);
    return broken ? waiter.wanted | trouble : waiter.wanted & waiter.seen;
  }

  private static void read(Waiter waiter, Event event) throws RuleViolation {
    Channel channel = waiter.channel;
    int side = waiter.side;
    long count = event.value();
    if (count == 0 && waiter.call.step().movesNoBytes()) {
      return;
    }
    boolean mayBeReset = waiter.end >= ScriptStep.FIRST_SOCKET_END && channel.closed[1 - side];
    if (count > waiter.call.step().argument(1)
        || (count < 0 && !waiter.isClosed() && !mayBeReset)
        || (count == 0 && !waiter.isCutOff())) {
      throw failed(waiter.call, event);
    }
    long unread = channel.written[side] - channel.read[side];
    if (count == 0 && unread > 0 && !waiter.isClosed() && !waiter.raced) {
      throw new RuleViolation(
          "lost bytes: %s met the end with %d still to come", waiter.call, unread);
    }
    channel.read[side] += Math.max(count, 0);
    // Of two reads at once, either may have had the earlier bytes.
    if (channel.read[side] > channel.offered[side] || (event.detail() < count && !waiter.raced)) {
      throw new RuleViolation(
          waiter.isClosed()
              ? "%s got bytes of the descriptor that took its number"
              : "wrong bytes: what %s got is not what was written next",
          waiter.call);
    }
  }

  private static void wrote(Waiter waiter, Event event) throws RuleViolation {
    int size = waiter.call.step().argument(1);
    long count = event.value();
    if (count > size || (count == 0 && size > 0) || (count < 0 && !waiter.isCutOff())) {
      throw failed(waiter.call, event);
    }
    // A write that fails may have passed on some bytes before.
    if (count > 0) {
      waiter.channel.written[1 - waiter.side] += count;
      waiter.channel.offered[1 - waiter.side] -= size - count;
    }
  }

  /** Whether it waits for a descriptor that something outside the script could make ready. */
  boolean canStillWake(PendingCall call) {
    return waiters.stream().anyMatch(waiter -> waiter.call.equals(call) && !waiter.isClosed());
  }

  void requireNoneDueBefore(long dueBy, String whatHappened) throws RuleViolation {
    for (Waiter waiter : waiters) {
      if (waiter.readySince < dueBy) {
        throw new RuleViolation(
                "lost wake-up: %s %s, though %s was ready from %s",
                waiter.call,
                whatHappened,
                Slot.END.word(waiter.end),
                Wording.time(waiter.readySince))
            .expecting(waiter.call.toReturnAt(waiter.readySince));
      }
    }
  }
}
