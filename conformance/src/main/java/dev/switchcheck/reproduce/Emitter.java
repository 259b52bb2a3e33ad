package dev.switchcheck.reproduce;

import dev.switchcheck.bundle.Cache;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.Runner;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.supervisor.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a failure as a C program, but only one that it has seen fail. */
public record Emitter(Cache cache) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(15);
  private static final String VERDICT = "FAULT at step ";
  private static final String SIGNATURE = "Written by switchcheck replay --emit-c.";
  private static final int MOST_MESSAGE_LINES = 20;

  /** Writes the program to {@code file} under the harness's explanation. Gives what it printed. */
  public String emit(Scene scene, String explanation, Path file) {
    if (Files.exists(file) && !TextFiles.read(file).contains(SIGNATURE)) {
      throw new Problem(file + " exists, and --emit-c did not write it; name another file");
    }
    Finding finding =
        scene.finding().orElseThrow(() -> refusal(scene, "it does not happen on every run"));
    Optional<String> obstacle = obstacle(scene);
    if (obstacle.isPresent()) {
      throw refusal(scene, obstacle.get());
    }
    List<Set<Part>> candidates = Part.candidates(scene, finding);
    if (candidates.isEmpty()) {
      throw refusal(scene, "only the harness can examine this rule");
    }
    for (Set<Part> parts : candidates) {
      Source source = new Source(scene, explanation, parts);
      Commands commands = new Commands(scene, parts);
      Optional<String> shown = tryOut(source, commands);
      if (shown.isPresent()) {
        requireHarmlessTraps(source);
        TextFiles.write(file, source.text(commands.script(file.toAbsolutePath().normalize())));
        return shown.get();
      }
    }
    throw refusal(scene, "the program was built and run, and it passes");
  }

  private static Optional<String> obstacle(Scene scene) {
    if (scene.conditions().lanes() > 1) {
      return Optional.of(
          "it takes a race between threads, which a small program cannot be sure to show");
    }
    Ending.Kind ending = scene.ending().kind();
    return ending == Ending.Kind.OUT_OF_MEMORY || ending == Ending.Kind.FORKED
        ? Optional.of("the subject runs away, and the program would have no limit to stop it")
        : Optional.empty();
  }

  /** Traps are patched over the library's code, and would damage any constants kept there. */
  private void requireHarmlessTraps(Source source) {
    Scene scene = source.scene();
    Set<Part> control = EnumSet.copyOf(source.parts());
    if (control.removeAll(Set.of(Part.SIGNAL_FRAMES, Part.LEGAL_SP))
        && tryOut(new Source(scene, "", control), new Commands(scene, control)).isPresent()) {
      throw refusal(
          scene, "the program fails for another reason too; try another check's replay file");
    }
  }

  /** Builds and runs the program where the cell runs. Gives its report, if it fails. */
  private Optional<String> tryOut(Source source, Commands commands) {
    Runner runner = source.scene().executable().runner();
    try (Cache.Scratch scratch = cache.scratch()) {
      Path file = scratch.folder().resolve("fault.c");
      String script = commands.script(file);
      runner.send(List.of(Files.writeString(file, source.text(script))));
      Completed run =
          runner.run("cd " + Shell.quote(scratch.folder()) + " && " + script, TIME_LIMIT);
      int report = run.output().lastIndexOf(VERDICT);
      if (run.succeeded() || report >= 0) {
        return run.succeeded() ? Optional.empty() : Optional.of(run.output().substring(report));
      }
      throw refusal(
          source.scene(),
          "the program does not build or start:\n"
              + run.output().lines().limit(MOST_MESSAGE_LINES).collect(Collectors.joining("\n")));
    } catch (IOException e) {
      throw Problem.cannot("use the cache " + cache.root(), e);
    }
  }

  private static Problem refusal(Scene scene, String reason) {
    return new Problem(
        "nothing was written; send the replay file instead. --emit-c cannot show this failure of "
            + scene.check()
            + ": "
            + reason);
  }
}
