package dev.switchcheck.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.ScheduleDriver;
import dev.switchcheck.switching.ScheduleMix;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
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
  private static final SearchBudget USUAL = new SearchBudget(1, 3000, SearchBudget.USUAL_LENGTH);
  private static final SearchBudget MORE_TRIES =
      new SearchBudget(1, 10 * USUAL.tries(), USUAL.length());
  private static final SearchBudget LONGER =
      new SearchBudget(1, USUAL.tries(), 10 * USUAL.length());
  private static final SearchBudget FEW = new SearchBudget(1, 50, USUAL.length());
  private static final String CHECK = "registers.integer";

  private final ScheduleCheck check = (ScheduleCheck) Catalog.named(CHECK).procedure();
  private final Environment environment = Environment.open();
  private final Cell cell =
      new Cell(
          environment.subjects().find("swco"),
          Architectures.find("aarch64").orElseThrow(),
          Compiler.GCC,
          Optimisation.O2,
          true);

  @Test
  void time() {
    try (Runners here = environment.runners(RunnerChoice.LOCAL, System.out::println);
        Runners containers = environment.runners(RunnerChoice.CONTAINER, System.out::println)) {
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
    SearchBudget standard = SearchBudget.usual(1);
    peakKibibytes(standard); // builds
    long usual = peakKibibytes(standard);
    System.out.printf(
        "peak memory %d MiB; ten times the tries %.2f; ten times the length %.2f%n",
        usual / 1024,
        peakKibibytes(new SearchBudget(1, 10 * standard.tries(), standard.length()))
            / (double) usual,
        peakKibibytes(new SearchBudget(1, standard.tries(), 10 * standard.length()))
            / (double) usual);
  }

  private double nanosPerStep(Builder builder, SearchBudget budget) {
    long start = System.nanoTime();
    Outcome outcome = check.run(new CheckContext(cell, builder, new JqwikGenerator(), budget));
    double elapsed = System.nanoTime() - start;
    assertThat(outcome).isInstanceOf(Outcome.Held.class);
    return elapsed / steps(budget);
  }

  private double inAProcessEach(Builder builder) {
    long start = System.nanoTime();
    schedules(FEW)
        .forEach(
            schedule -> {
              try (ScheduleDriver driver =
                  check.open(new CheckContext(cell, builder, new JqwikGenerator(), FEW))) {
                assertThat(driver.runAlone(schedule).failed()).isFalse();
              }
            });
    double perSchedule = (System.nanoTime() - start) / (double) FEW.tries();
    return perSchedule * USUAL.tries() / steps(USUAL);
  }

  private long steps(SearchBudget budget) {
    return schedules(budget)
        .mapToLong(schedule -> Plan.of(schedule, Abilities.ALL).moves().size())
        .sum();
  }

  private Stream<Schedule> schedules(SearchBudget budget) {
    Abilities abilities = new Abilities(cell.subject().maxNesting(), true, true, false, -1);
    Iterator<Sample<Schedule>> samples =
        new JqwikGenerator().draw(new ScheduleMix(check.mix().orElseThrow(), abilities), budget);
    return Stream.generate(() -> samples.next().value()).limit(budget.tries());
  }

  /** The largest sum of resident memory that is seen in ./switchcheck and all that it started. */
  private static long peakKibibytes(SearchBudget budget) throws IOException, InterruptedException {
    String line =
        "../switchcheck check swco --arch aarch64 --runner local --out target/bench --checks %s --seed 1 --tries %d --length %d"
            .formatted(CHECK, budget.tries(), budget.length());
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
