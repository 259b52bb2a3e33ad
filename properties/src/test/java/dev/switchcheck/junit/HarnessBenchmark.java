package dev.switchcheck.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.agent.Run;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Effort;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.Testbed;
import dev.switchcheck.check.Trials;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.run.RunnerChoice;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Prints how fast the harness checks swco on AArch64, as ratios. It runs only when named. */
class HarnessBenchmark {
  private static final int ROUNDS = 5;
  private static final Effort USUAL = new Effort(1, 3000, Effort.USUAL_LENGTH);
  private static final Effort MORE_TRIES = new Effort(1, 10 * USUAL.tries(), USUAL.length());
  private static final Effort LONGER = new Effort(1, USUAL.tries(), 10 * USUAL.length());
  private static final Effort FEW = new Effort(1, 50, USUAL.length());
  private static final String CHECK = "registers.integer";

  private final Trials trials = (Trials) Catalog.named(CHECK).procedure();
  private final Workshop workshop = Workshop.open();
  private final Cell cell =
      new Cell(
          workshop.subjects().find("swco"),
          Architectures.find("aarch64").orElseThrow(),
          Compiler.GCC,
          Optimisation.O2,
          true);

  @Test
  void time() {
    try (Runners here = workshop.runners(RunnerChoice.LOCAL, System.out::println);
        Runners containers = workshop.runners(RunnerChoice.CONTAINER, System.out::println)) {
      Builder local = here.builderFor(cell);
      Builder container = containers.builderFor(cell);
      Map<String, List<Double>> figures = new LinkedHashMap<>();
      for (int round = 0; round <= ROUNDS; round++) {
        double usual = nanosPerStep(local, USUAL);
        Map<String, Double> ratios = new LinkedHashMap<>();
        ratios.put("schedules a second", 1e9 * USUAL.tries() / (usual * steps(USUAL)));
        ratios.put("rate, over a process for each", inAProcessEach(local) / usual);
        ratios.put("container's rate, over local", usual / nanosPerStep(container, USUAL));
        ratios.put("time a step, ten times the tries", nanosPerStep(local, MORE_TRIES) / usual);
        ratios.put("time a step, ten times the length", nanosPerStep(local, LONGER) / usual);
        if (round > 0) { // The first one builds and warms up.
          ratios.forEach(
              (name, ratio) -> figures.computeIfAbsent(name, key -> new ArrayList<>()).add(ratio));
        }
      }
      figures.forEach(
          (name, values) -> {
            Collections.sort(values);
            System.out.printf(
                "%-36s %8.2f (%.2f to %.2f)%n",
                name, values.get(ROUNDS / 2), values.get(0), values.get(ROUNDS - 1));
          });
    }
  }

  @Test
  void memory() throws IOException, InterruptedException {
    Effort standard = Effort.usual(1);
    peakKibibytes(standard); // builds
    long usual = peakKibibytes(standard);
    System.out.printf(
        "peak memory %d MiB; ten times the tries %.2f; ten times the length %.2f%n",
        usual / 1024,
        peakKibibytes(new Effort(1, 10 * standard.tries(), standard.length())) / (double) usual,
        peakKibibytes(new Effort(1, standard.tries(), 10 * standard.length())) / (double) usual);
  }

  private double nanosPerStep(Builder builder, Effort effort) {
    long start = System.nanoTime();
    Outcome outcome = trials.run(new Testbed(cell, builder, new JqwikGenerators(), effort));
    double elapsed = System.nanoTime() - start;
    assertThat(outcome).isInstanceOf(Outcome.Held.class);
    return elapsed / steps(effort);
  }

  private double inAProcessEach(Builder builder) {
    long start = System.nanoTime();
    plans(FEW)
        .forEach(
            plan -> {
              try (Agent agent =
                  new Agent(builder.build(cell, trials.variant()), trials.watched())) {
                List<Run> lanes = agent.run(plan, false, Supervisor.PATIENCE, round -> true);
                assertThat(trials.judge().verdict(lanes)).isEmpty();
              }
            });
    double perSchedule = (System.nanoTime() - start) / (double) FEW.tries();
    return perSchedule * USUAL.tries() / steps(USUAL);
  }

  private long steps(Effort effort) {
    return plans(effort).mapToLong(plan -> plan.moves().size()).sum();
  }

  private Stream<Plan> plans(Effort effort) {
    Abilities abilities = new Abilities(cell.subject().maxNesting(), true, true, false);
    Iterator<Sample<Schedule>> samples =
        new JqwikGenerators()
            .schedules(trials.mix().orElseThrow(), abilities, effort.length(), effort.seed());
    return Stream.generate(() -> Plan.of(samples.next().value(), abilities)).limit(effort.tries());
  }

  /** The largest sum of resident memory that is seen in ./switchcheck and all that it started. */
  private static long peakKibibytes(Effort effort) throws IOException, InterruptedException {
    String line =
        "../switchcheck check swco --arch aarch64 --runner local --out target/bench --checks %s --seed 1 --tries %d --length %d"
            .formatted(CHECK, effort.tries(), effort.length());
    Process run =
        new ProcessBuilder(line.split(" ")).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    long peak = 0;
    while (!run.waitFor(20, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, run.descendants().mapToLong(HarnessBenchmark::residentKibibytes).sum());
    }
    assertThat(run.exitValue()).isZero();
    return peak;
  }

  private static long residentKibibytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
