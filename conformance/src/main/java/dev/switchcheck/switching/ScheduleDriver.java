package dev.switchcheck.switching;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Reply;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.search.Driver;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.PlanEncoder;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleParser;
import dev.switchcheck.switching.schedule.ScheduleSimplifications;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs the schedules of one check in one built program. */
public record ScheduleDriver(
    ScheduleCheck check, Executable executable, Supervisor supervisor, Abilities abilities)
    implements Driver<Schedule> {

  public Adapter adapter() {
    return Adapter.of(supervisor.features());
  }

  public Cell cell() {
    return executable.toolchain().cell();
  }

  /** Whether the subject has shared stacks, and the check can do without them. */
  boolean canAvoidSharedStacks() {
    return abilities.sharedStacks() && !check.needs().contains(Prerequisite.SHARED_STACKS);
  }

  /** The same program under another check's rules. */
  ScheduleDriver runningAs(ScheduleCheck other) {
    return new ScheduleDriver(other, executable, supervisor, abilities);
  }

  ScheduleDriver onPrivateStacks() {
    return new ScheduleDriver(check, executable, supervisor, abilities.withoutSharedStacks());
  }

  @Override
  public List<Schedule> fixedCases() {
    return check.cases().apply(abilities).stream()
        .filter(schedule -> plan(schedule).schedule().steps().equals(schedule.steps()))
        .filter(this::fitsInWords)
        .toList();
  }

  @Override
  public Optional<CaseMix<Schedule>> mix() {
    return check.mix().map(features -> new ScheduleMix(features, abilities));
  }

  @Override
  public List<String> remarks() {
    List<Schedule> all = check.cases().apply(Abilities.ALL);
    List<String> remarks = new ArrayList<>();
    if (all.stream().anyMatch(schedule -> schedule.uses(Operation.TRANSFER))
        && !abilities.transfer()) {
      remarks.add("left out transfers: " + Prerequisite.TRANSFER.absence());
    }
    if (abilities.nesting() == 1 && all.stream().anyMatch(ScheduleDriver::nests)) {
      remarks.add("left out nested resumes: " + Prerequisite.NESTING.absence());
    }
    if (all.stream()
        .flatMap(schedule -> schedule.stacks().values().stream())
        .anyMatch(stack -> stack.exceeds(abilities.largestStack()))) {
      remarks.add("left out stacks above the manifest's max-stack-size");
    }
    if (!adapter().usesAgentsHeap()
        && check.watched().contains(Watch.MEMORY)
        && !cell().opt().sanitized()) {
      remarks.add("left out damage to the heap: the subject brings its own allocator");
    }
    if (adapter().hasSharedStacks() && !abilities.sharedStacks()) {
      remarks.add(
          "left out shared stacks: on private stacks only, because of " + SharedStackCases.CHECK);
    } else if (!adapter().hasContexts()
        && !abilities.sharedStacks()
        && all.stream().anyMatch(Schedule::sharesStacks)) {
      remarks.add("left out shared stacks: " + Prerequisite.SHARED_STACKS.absence());
    }
    return remarks;
  }

  private boolean fitsInWords(Schedule schedule) {
    return schedule.stacks().values().stream()
        .noneMatch(stack -> stack.size() > 0 && stack.exceeds(cell().arch().wordMask()));
  }

  private static boolean nests(Schedule schedule) {
    return Plan.of(schedule, Abilities.ALL).moves().stream().anyMatch(move -> move.nesting() > 1);
  }

  @Override
  public ScheduleAttempt runAlone(Schedule schedule) {
    return runAlone(schedule, Supervisor.TIME_LIMIT);
  }

  @Override
  public ScheduleAttempt runAlone(Schedule schedule, Duration timeLimit) {
    Plan plan = plan(schedule);
    long[] request = encode(plan);
    List<Observation.Ended> rounds = new ArrayList<>();
    for (int round = 1; ; round++) {
      ScheduleAttempt attempt =
          judge(plan, supervisor.exchange(request, round == 1, timeLimit), rounds);
      if (attempt.failed()
          || attempt.ending().kind() != Ending.Reason.COMPLETED
          || round == schedule.conditions().rounds()) {
        return attempt;
      }
    }
  }

  @Override
  public List<Attempt<Schedule>> runBatch(
      List<Schedule> schedules, boolean freshProcess, Duration timeLimit) {
    List<Plan> plans = schedules.stream().map(this::plan).toList();
    List<Reply> replies =
        supervisor.exchangeSome(plans.stream().map(this::encode).toList(), freshProcess, timeLimit);
    return IntStream.range(0, replies.size())
        .<Attempt<Schedule>>mapToObj(i -> judge(plans.get(i), replies.get(i), new ArrayList<>()))
        .toList();
  }

  private Plan plan(Schedule schedule) {
    return Plan.of(schedule, abilities);
  }

  private long[] encode(Plan plan) {
    return PlanEncoder.encode(plan, check.watched(), cell().arch());
  }

  private ScheduleAttempt judge(Plan plan, Reply reply, List<Observation.Ended> rounds) {
    List<Run> lanes = Run.lanes(cell().arch(), plan, reply, rounds);
    return new ScheduleAttempt(this, lanes.get(0), check.judge().verdict(lanes));
  }

  /** How a schedule with threads fails without them. Such a failure is not about threads. */
  Optional<ScheduleAttempt> onOneThread(Schedule schedule) {
    return Optional.of(schedule.onOneThread())
        .filter(alone -> !alone.equals(schedule) && !plan(alone).moves().isEmpty())
        .map(this::runAlone)
        .filter(ScheduleAttempt::failed);
  }

  @Override
  public Schedule parse(ReplayFile file) {
    return parse(file, Abilities.of(adapter(), cell().subject()));
  }

  static Schedule parse(ReplayFile file, Abilities abilities) {
    ScheduleParser parser = new ScheduleParser(abilities);
    return file.parseBody(parser::read, parser::schedule);
  }

  @Override
  public int steps(Schedule schedule) {
    return schedule.steps().size();
  }

  @Override
  public Iterator<Schedule> simpler(Schedule schedule) {
    return ScheduleSimplifications.of(schedule);
  }

  @Override
  public Schedule normalized(Schedule schedule) {
    return plan(schedule).schedule().renamed();
  }

  @Override
  public Schedule repeated(Schedule schedule, int rounds) {
    return schedule.under(schedule.conditions().withRounds(rounds));
  }

  /** On one lane, because lanes that are not stepped race. */
  @Override
  public Optional<Schedule> unstepped(Schedule schedule) {
    return Optional.of(schedule.conditions())
        .filter(conditions -> conditions.signals() != RunConditions.UNSTEPPED)
        .map(stepped -> schedule.under(stepped.withSignals(RunConditions.UNSTEPPED).withLanes(1)));
  }

  @Override
  public Schedule withConditionsOf(Schedule schedule, Schedule model) {
    return schedule.under(model.conditions());
  }

  @Override
  public Optional<Schedule> joined(Schedule earlier, Schedule later) {
    Plan first = plan(earlier);
    return Optional.of(later.after(first.through(first.moves().size() - 1)).renamed())
        .filter(both -> both.coroutines().size() <= Actors.LIMIT - Actors.ROOTS)
        .filter(both -> both.steps().size() <= Schedule.MOST_STEPS);
  }

  @Override
  public void close() {
    supervisor.close();
  }
}
