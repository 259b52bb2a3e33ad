package dev.switchcheck.junit;

import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.campaign.StatusPolicy;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.results.Status;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Driver;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.statistics.Statistics;
import org.opentest4j.TestAbortedException;

/** Opens a driver for each check of a property's family, and applies -Dseed and -Dtries. */
class FamilyDrivers implements AroundPropertyHook {
  /** A check that is ready to run random cases in one cell. */
  static final class OpenCheck<C> {
    private final Job job;
    private final Driver<C> driver;
    private boolean hasRun;
    private boolean hasFailed;

    OpenCheck(Job job, Driver<C> driver) {
      this.job = job;
      this.driver = driver;
    }

    Arbitrary<Trial<?>> trials() {
      return JqwikGenerator.arbitrary(driver.mix().orElseThrow(), SearchBudget.USUAL_LENGTH)
          .map(input -> new Trial<>(this, input));
    }
  }

  /** Explaining a failure runs tools, and of all the failures in shrinking only two are shown. */
  private static final class CaseFailed extends AssertionError {
    private final transient Supplier<String> explanation;
    private String message;

    CaseFailed(Supplier<String> explanation) {
      this.explanation = explanation;
    }

    @Override
    public String getMessage() {
      message = message == null ? explanation.get() : message;
      return message;
    }
  }

  record Trial<C>(OpenCheck<C> check, C input) {
    void assertHolds() {
      Statistics.collect(check.job.check().id(), check.job.cell().arch());
      // Shrinking needs fresh processes, where a case cannot fail because of an earlier one.
      Attempt<C> attempt =
          check
              .driver
              .runBatch(List.of(input), !check.hasRun || check.hasFailed, Supervisor.TIME_LIMIT)
              .get(0);
      check.hasRun = true;
      if (attempt.failed()) {
        check.hasFailed = true;
        throw new CaseFailed(() -> this + "\n" + attempt.explain(1, 0).message());
      }
    }

    @Override
    public String toString() {
      return "%s on %s, in %d steps"
          .formatted(check.job.check().id(), check.job.cell(), check.driver.steps(input));
    }
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext property, PropertyExecutor executor) {
    FamilyPropertiesIT test = (FamilyPropertiesIT) property.testInstance();
    Settings settings = new Settings(test.settings());
    SearchBudget budget = settings.budget();
    property.attributes().setTries(budget.tries());
    property.attributes().setSeed(String.valueOf(budget.seed()));

    Environment environment = Environment.open();
    Matrix matrix =
        settings.matrix(environment.subjects().find(SubjectIT.subject(test.settings())));
    List<Job> jobs =
        matrix.jobs(settings.checks()).stream()
            .filter(job -> job.check().family().equals(property.label()) && job.cell().isPorted())
            .filter(
                job ->
                    StatusPolicy.ofBreach(job, Specificity.EXACT, settings.strict()) == Status.FAIL)
            .toList();
    List<OpenCheck<?>> opened = new ArrayList<>();
    Set<String> reasons =
        new LinkedHashSet<>(Set.of("no check of this family must pass and has random cases"));
    try (Runners runners = settings.runners(environment)) {
      runners.expect(matrix.cells(), true);
      try {
        for (Job job : jobs) {
          if (job.check().procedure() instanceof CaseCheck<?> cases) {
            try {
              opened.add(
                  new OpenCheck<>(
                      job,
                      cases.open(
                          new CheckContext(
                              job.cell(),
                              runners.builderFor(job.cell()),
                              new JqwikGenerator(),
                              budget))));
            } catch (NotRun e) {
              reasons.add(e.reason());
            }
          }
        }
        test.checks = opened.stream().filter(check -> check.driver.mix().isPresent()).toList();
        PropertyExecutionResult result = executor.execute();
        result.throwable().ifPresent(Throwable::getMessage); // While the drivers are still open.
        return test.checks.isEmpty()
            ? result.mapToAborted(new TestAbortedException(String.join("; ", reasons)))
            : result;
      } finally {
        opened.forEach(check -> check.driver.close());
      }
    }
  }
}
