package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the project of docs/junit.md against this build's jars. */
class MavenProjectIT {
  private static final String VERSION = System.getProperty("version");

  @TempDir Path folder;

  @Test
  void itsBuildFailsOnAFaultAndPassesOnceItIsFixed() throws IOException {
    Page page = Page.named("junit.md");
    Path project = folder.resolve("project");
    Tinyco library = Tinyco.in(project.resolve("src/test/switchcheck"));
    TextFiles.write(project.resolve("pom.xml"), page.blocks("xml").get(0));
    TextFiles.write(project.resolve("src/test/java/SwitchTest.java"), page.blocks("java").get(0));
    String maven =
        "cd %s && mvn -B -ntp -Dmaven.repo.local=%s test -Drunner=local -Darch=aarch64 -Dchecks=registers.integer,registers.float -Dopt=O2 -Dtries=5"
            .formatted(Shell.quote(project), Shell.quote(repositoryWithThisBuild()));

    library.edit("aarch64.S", "d9, ", "");
    Completed red = new LocalRunner().run(maven, Duration.ofMinutes(10));
    assertThat(red.output()).contains("d9 changed across", "switchcheck replay", "BUILD FAILURE");

    library.edit("aarch64.S", "d8, ", "d8, d9, ");
    Completed green = new LocalRunner().run(maven, Duration.ofMinutes(10));
    assertThat(green.output()).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(green.succeeded()).isTrue();
  }

  /** Links to the user's repository for all but switchcheck, so that nothing is installed there. */
  private Path repositoryWithThisBuild() throws IOException {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("repository")))) {
      for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    install(repository, "parent", "pom.xml");
    for (String module : List.of("conformance", "properties")) {
      install(repository, module, module + "/pom.xml");
      install(
          repository, module, "%1$s/target/switchcheck-%1$s-%2$s.jar".formatted(module, VERSION));
    }
    return repository;
  }

  private static void install(Path repository, String module, String file) throws IOException {
    String artifact = "switchcheck-" + module;
    Path shelf = repository.resolve(Path.of("dev", "switchcheck", artifact, VERSION));
    String name = artifact + "-" + VERSION + (file.endsWith(".jar") ? ".jar" : ".pom");
    Files.copy(Invocation.CHECKOUT.resolve(file), Files.createDirectories(shelf).resolve(name));
  }
}
