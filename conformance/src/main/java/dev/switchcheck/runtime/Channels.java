package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.runtime.program.Verb;
import java.util.ArrayList;
import java.util.List;

/** The model of pipes and socket pairs. It counts their bytes; what is ready, the kernel says. */
final class Channels {
  private static final int IN = 1;
  private static final int OUT = 4;
  private static final int ERROR = 8;
  private static final int ERROR_OR_HANG_UP = ERROR | 16;
  private static final int INVALID = 32;
  private static final List<Integer> WISHES = List.of(IN, OUT, IN | OUT);

  private final Channel[] channels = new Channel[Slot.CHANNEL.choices()];
  private final List<Watch> watches = new ArrayList<>();
  private final boolean[] closingUnderWaiters = new boolean[Slot.END.choices()];

  /** While they do, a time-out may pass before the library next looks at its descriptors. */
  private final boolean tasksWork;

  /** One life of a channel. The arrays are by side; bytes count for the side that reads them. */
  private static final class Channel {
    private final boolean[] closed = new boolean[2];
    private final long[] written = new long[2];
    private final long[] offered = new long[2];
    private final long[] read = new long[2];
    private boolean shutDown;
  }

  /** One end that one call waits for. */
  private static final class Watch {
    private final Call call;
    private final Channel channel;
    private final int end;
    private final int side;
    private final int wish;

    /** All events that the end may have had during the call. */
    private int seen;

    private long readySince = Event.NEVER;
    private boolean alwaysReady = true;
    private boolean raced;

    private Watch(Call call, int entry, Channel[] channels) {
      this.call = call;
      end = call.step().awaitedEnds().get(entry);
      channel = channels[end / 2];
      side = end % 2;
      wish = WISHES.get(call.step().direction(entry));
    }

    private boolean isOrphan() {
      return channel.closed[side];
    }

    private boolean isCutOff() {
      return isOrphan() || channel.closed[1 - side] || channel.shutDown;
    }

    private boolean is(Verb verb) {
      return call.step().verb() == verb;
    }
  }

  Channels(boolean tasksWork) {
    this.tasksWork = tasksWork;
    for (int i = 0; i < channels.length; i++) {
      channels[i] = new Channel();
    }
  }

  void observe(Event event) {
    for (Watch watch : watches) {
      int now = watch.isOrphan() ? 0 : event.readinessOf(watch.end);
      // select(2) tells a writer nothing of a hang-up.
      boolean ready = (now & (watch.wish | (watch.wish == OUT ? ERROR : ERROR_OR_HANG_UP))) != 0;
      watch.seen |= now;
      watch.alwaysReady &= ready;
      watch.readySince = ready ? Math.min(watch.readySince, event.time()) : Event.NEVER;
    }
  }

  void called(Call call) {
    Step step = call.step();
    int first = step.argument(0);
    Channel channel = channels[first / 2];
    switch (step.verb()) {
      case REOPEN -> channels[first] = new Channel();
      case HANG_UP -> channel.shutDown = true;
      case CLOSE, CLOSE_ANYWAY -> {
        closingUnderWaiters[first] =
            watches.stream().anyMatch(watch -> watch.channel == channel && watch.end == first);
        channel.closed[first % 2] = true;
      }
      case WRITE -> channel.offered[1 - first % 2] += step.argument(1);
      default -> {}
    }
    for (int entry = 0; entry < step.awaitedEnds().size(); entry++) {
      watches.add(new Watch(call, entry, channels));
    }
    allowForUnseenProgress();
  }

  /** A read or write that is under way moves bytes between the kernel's reports. */
  private void allowForUnseenProgress() {
    for (Watch mover : watches) {
      for (Watch other : watches) {
        if (other != mover && other.channel == mover.channel && !mover.call.step().polls()) {
          int eased = other.side == mover.side ? 0 : mover.is(Verb.WRITE) ? IN : OUT;
          other.seen |= eased;
          other.alwaysReady = false;
          other.raced |= mover.is(Verb.READ) && other.side == mover.side;
        }
      }
    }
  }

  void returned(Call call, Event event, boolean expired) throws Breach {
    List<Watch> own = watches.stream().filter(watch -> watch.call.equals(call)).toList();
    watches.removeAll(own);
    switch (call.step().verb()) {
      case POLL, POLL_TWO -> polled(call, own, event, expired);
      case READ -> read(own.get(0), event);
      case WRITE -> wrote(own.get(0), event);
      case CLOSE, CLOSE_ANYWAY -> closed(call, event);
      default -> {}
    }
    if (!own.isEmpty() && !call.step().polls()) {
      // Readiness may have come and gone unseen.
      watches.stream()
          .filter(watch -> watch.channel == own.get(0).channel)
          .forEach(watch -> watch.readySince = Event.NEVER);
      observe(event);
    }
  }

  private void closed(Call call, Event event) throws Breach {
    int end = call.step().argument(0);
    if (event.value() != 0) {
      if (!closingUnderWaiters[end]) {
        throw failed(call, event);
      }
      channels[end / 2].closed[end % 2] = false;
    }
  }

  private static Breach failed(Call call, Event event) {
    return new Breach("%s returned %s for no reason", call, Words.result(event));
  }

  private void polled(Call call, List<Watch> own, Event event, boolean expired) throws Breach {
    if (event.value() < 0) {
      if (own.stream().noneMatch(Watch::isOrphan)) {
        throw failed(call, event);
      }
      return;
    }
    int reported = 0;
    for (int entry = 0; entry < own.size(); entry++) {
      Watch watch = own.get(entry);
      int revents = (int) (event.detail() >> (Short.SIZE * entry) & 0xffff);
      reported += revents == 0 ? 0 : 1;
      if ((revents & ~allowed(watch, revents)) != 0) {
        throw new Breach(
            "%s gave %s for %s, %s",
            call,
            Words.events(revents),
            Slot.END.word(watch.end),
            watch.isOrphan() ? "which had been closed" : "which was not asked for or not true");
      }
      if (event.value() == 0 && watch.alwaysReady && (!tasksWork || call.step().timeout() == 0)) {
        throw new Breach(
            "%s timed out, though %s was ready all along", call, Slot.END.word(watch.end));
      }
    }
    if (event.value() != reported) {
      throw new Breach("%s returned %d, and set revents in %d", call, event.value(), reported);
    }
    if (reported == 0 && !expired) {
      throw Model.early(call, event);
    }
  }

  /** After a hang-up or an error nothing blocks, and select(2) cannot tell more than that. */
  private static int allowed(Watch watch, int revents) {
    int trouble = ERROR_OR_HANG_UP | (watch.isOrphan() ? INVALID : 0);
    boolean broken =
        (watch.seen & ERROR_OR_HANG_UP) != 0 || (watch.isOrphan() && (revents & trouble) != 0);
    return broken ? watch.wish | trouble : watch.wish & watch.seen;
  }

  private static void read(Watch watch, Event event) throws Breach {
    Channel channel = watch.channel;
    int side = watch.side;
    long count = event.value();
    boolean mayBeReset = watch.end >= Step.FIRST_SOCKET_END && channel.closed[1 - side];
    if (count > watch.call.step().argument(1)
        || (count < 0 && !watch.isOrphan() && !mayBeReset)
        || (count == 0 && !watch.isCutOff())) {
      throw failed(watch.call, event);
    }
    long unread = channel.written[side] - channel.read[side];
    if (count == 0 && unread > 0 && !watch.isOrphan() && !watch.raced) {
      throw new Breach("lost bytes: %s met the end with %d still to come", watch.call, unread);
    }
    channel.read[side] += Math.max(count, 0);
    // Of two reads at once, either may have had the earlier bytes.
    if (channel.read[side] > channel.offered[side] || (event.detail() < count && !watch.raced)) {
      throw new Breach(
          watch.isOrphan()
              ? "%s got bytes of the descriptor that took its number"
              : "wrong bytes: what %s got is not what was written next",
          watch.call);
    }
  }

  private static void wrote(Watch watch, Event event) throws Breach {
    int size = watch.call.step().argument(1);
    long count = event.value();
    if (count > size || count == 0 || (count < 0 && !watch.isCutOff())) {
      throw failed(watch.call, event);
    }
    // A write that fails may have passed on some bytes before.
    if (count > 0) {
      watch.channel.written[1 - watch.side] += count;
      watch.channel.offered[1 - watch.side] -= size - count;
    }
  }

  /** Whether it waits for a descriptor that something outside the program could make ready. */
  boolean canStillWake(Call call) {
    return watches.stream().anyMatch(watch -> watch.call.equals(call) && !watch.isOrphan());
  }

  void requireNoneDueBefore(long horizon, String fate) throws Breach {
    for (Watch watch : watches) {
      if (watch.readySince < horizon) {
        throw new Breach(
            "lost wake-up: %s %s, though %s was ready from %s",
            watch.call, fate, Slot.END.word(watch.end), Words.time(watch.readySince));
      }
    }
  }
}
