package dev.switchcheck.scheduler;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.protocol.Reply;
import dev.switchcheck.scheduler.rules.LeakRule;
import dev.switchcheck.scheduler.rules.Trace;
import dev.switchcheck.scheduler.rules.TraceJudge;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptParser;
import dev.switchcheck.scheduler.script.ScriptSimplifications;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.search.Driver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the scripts of one check in one built program.
 *
 * @param ageMs how far the batches in the current process may have moved its clocks
 */
record ScriptDriver(
    SchedulerAgent agent,
    List<Script> fixedCases,
    Optional<CaseMix<Script>> mix,
    List<String> remarks,
    Theme theme,
    long descriptorLimit,
    Pace pace,
    AtomicLong ageMs)
    implements Driver<Script> {

  /** The same driver, with real pauses, and with one more fixed case. */
  ScriptDriver paused(Script suspect, String remark) {
    return new ScriptDriver(
        agent,
        Stream.concat(fixedCases.stream(), Stream.of(suspect)).distinct().toList(),
        mix,
        Stream.concat(remarks.stream(), Stream.of(remark)).toList(),
        theme,
        descriptorLimit,
        Pace.PAUSED,
        ageMs);
  }

  @Override
  public Attempt<Script> runAlone(Script script, Duration timeLimit) {
    return runAlone(script, pace, timeLimit);
  }

  ScriptAttempt runAlone(Script script, Pace chosen, Duration timeLimit) {
    long[] request = SchedulerAgent.encode(script, chosen);
    LeakRule leaks = new LeakRule();
    for (int round = 1; ; round++) {
      ScriptAttempt attempt =
          judge(
              script.withRounds(round),
              agent.supervisor().exchange(request, round == 1, timeLimit));
      if (theme.countsLeaks() && !attempt.failed()) {
        attempt = new ScriptAttempt(attempt.trace(), leaks.afterRound(attempt.trace()), this);
      }
      if (attempt.failed() || round == script.rounds()) {
        return attempt;
      }
    }
  }

  @Override
  public List<Attempt<Script>> runBatch(
      List<Script> scripts, boolean freshProcess, Duration timeLimit) {
    long lifetime = Script.LIFETIME.toMillis();
    boolean fresh = freshProcess || ageMs.get() + scripts.get(0).span().toMillis() > lifetime;
    if (fresh) {
      ageMs.set(0);
    }
    List<long[]> requests = new ArrayList<>();
    for (Script script : scripts) {
      if (ageMs.addAndGet(script.span().toMillis()) <= lifetime || requests.isEmpty()) {
        requests.add(SchedulerAgent.encode(script, pace));
      }
    }
    List<Reply> replies = agent.supervisor().exchangeSome(requests, fresh, timeLimit);
    return IntStream.range(0, replies.size())
        .<Attempt<Script>>mapToObj(i -> judge(scripts.get(i), replies.get(i)))
        .toList();
  }

  private ScriptAttempt judge(Script script, Reply reply) {
    Trace trace = new Trace(script, SchedulerAgent.events(reply, steps(script)), reply.ending());
    return new ScriptAttempt(trace, TraceJudge.verdict(trace), this);
  }

  @Override
  public Script parse(ReplayFile file) {
    Script script = parse(file, agent.features());
    if (script.descriptorsNeeded() > descriptorLimit) {
      throw NotRun.skipped(
          "it needs %d descriptors, and the limit is %d"
              .formatted(script.descriptorsNeeded(), descriptorLimit));
    }
    return script;
  }

  static Script parse(ReplayFile file, Set<SchedulerFeature> features) {
    ScriptParser parser = new ScriptParser(features);
    return file.parseBody(parser::read, parser::script);
  }

  @Override
  public int steps(Script script) {
    return script.steps().size();
  }

  @Override
  public Iterator<Script> simpler(Script script) {
    return new ScriptSimplifications(script).all().iterator();
  }

  @Override
  public Script normalized(Script script) {
    return new ScriptSimplifications(script).tidied();
  }

  @Override
  public Script repeated(Script script, int rounds) {
    return script.withRounds((int) Math.max(1, Math.min(rounds, script.mostRounds())));
  }

  @Override
  public Script withConditionsOf(Script script, Script model) {
    return repeated(script, model.rounds());
  }

  /** A script has no step that waits for the scheduler to return, so two cannot be joined. */
  @Override
  public Optional<Script> joined(Script earlier, Script later) {
    return Optional.empty();
  }

  @Override
  public void close() {
    agent.supervisor().close();
  }
}
