package dev.switchcheck.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.switching.ScheduleCheck;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Label;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The JUnit entry points on a subject with a planted fault. */
class PlantedFaultPropertyIT {
  private static final Path FAULTS =
      Path.of(System.getProperty("checkout")).resolve("subjects/faults").normalize();

  /** Run only by the test below: its name keeps Maven from finding it. */
  static class OnPlantedFault extends FamilyPropertiesIT {
    @Override
    java.util.Properties settings() {
      java.util.Properties settings = new java.util.Properties();
      settings.putAll(
          Map.of(
              "subject",
              subject("finish_exits"),
              "checks",
              "schedule.order",
              "arch",
              "x86_64",
              "runner",
              "local",
              "seed",
              "3",
              "tries",
              "777"));
      return settings;
    }
  }

  private static String subject(String fault) {
    Path manifest = Path.of("target", "faults", fault, Manifest.FILE_NAME).toAbsolutePath();
    TextFiles.write(
        manifest,
        """
        name = "planted"
        sources = ['%1$s/coroutine_adapter.c', '%1$s/shared.c', '%1$s/stack.c', '%1$s/pair.S']
        include-dirs = ['%1$s', '%1$s/arch/x86_64']
        cflags = ["-DFAULT=%2$s"]
        max-nesting = 200
        """
            .formatted(FAULTS, fault));
    return manifest.toString();
  }

  @Test
  void aPropertyFailsAndJqwikShrinksItsCase() {
    StringBuilder report = new StringBuilder();
    SummaryGeneratingListener listener =
        new SummaryGeneratingListener() {
          @Override
          public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
            entry.getKeyValuePairs().values().forEach(report::append);
          }
        };
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(OnPlantedFault.class))
                .filters(EngineFilter.includeEngines("jqwik"))
                .configurationParameter("jqwik.reporting.usejunitplatform", "true")
                .build(),
            listener);

    TestExecutionSummary summary = listener.getSummary();
    assertThat(summary.getTestsSucceededCount()).as("the other families were not chosen").isZero();
    assertThat(summary.getFailures())
        .singleElement()
        .satisfies(
            failure ->
                assertThat(failure.getException()).hasMessageContaining("exited with status 0"));
    assertThat(report).containsPattern("seed = 3 ").contains("Shrunk Sample", "Original Sample");
    List<Integer> steps =
        Pattern.compile("(?:arg0|trial):\\s+schedule.* in (\\d+) steps")
            .matcher(report)
            .results()
            .map(found -> Integer.valueOf(found.group(1)))
            .toList();
    assertThat(steps).hasSize(2);
    assertThat(steps.get(0)).isLessThan(steps.get(1)).isLessThanOrEqualTo(4);
  }

  @Test
  void twoSubjectsWithOneNameKeepTheirOwnReplayFiles() {
    java.util.Properties before = (java.util.Properties) System.getProperties().clone();
    System.getProperties()
        .putAll(Map.of("checks", "schedule.argument", "arch", "x86_64", "runner", "local"));
    try {
      List<Path> replays =
          Stream.of("argument_dropped", "argument_truncated")
              .map(fault -> replayOf(subject(fault)))
              .toList();

      assertThat(replays.get(0)).content().contains("argument_dropped");
      assertThat(replays.get(1)).content().contains("argument_truncated");
    } finally {
      System.setProperties(before);
    }
  }

  private static Path replayOf(String subject) {
    DynamicContainer cell = (DynamicContainer) Switchcheck.tests(subject).findFirst().orElseThrow();
    DynamicTest test = (DynamicTest) cell.getChildren().findFirst().orElseThrow();
    String message = catchThrowable(test.getExecutable()::execute).getMessage();
    return Path.of(message.replaceAll("(?s).*switchcheck replay (\\S+).*", "$1"));
  }

  @Test
  void everyFamilyWithRandomCasesHasAProperty() {
    assertThat(
            Stream.of(FamilyPropertiesIT.class.getDeclaredMethods())
                .map(method -> method.getAnnotation(Label.class))
                .filter(Objects::nonNull)
                .map(Label::value))
        .containsExactlyInAnyOrderElementsOf(
            Catalog.ALL.stream()
                .filter(check -> check.procedure() instanceof CaseCheck)
                .filter(
                    check ->
                        !(check.procedure() instanceof ScheduleCheck schedules)
                            || schedules.mix().isPresent())
                .map(Check::family)
                .collect(Collectors.toSet()));
  }
}
