package dev.switchcheck.run;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Once;
import dev.switchcheck.build.Requirement;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.container.Engine;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.LocalRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds each cell a runner, and starts a container only when one is needed. */
public final class Runners implements AutoCloseable {
  private final RunnerChoice choice;
  private final Bundle bundle;
  private final Cache cache;
  private final Consumer<String> news;
  private final Builder local;
  private final Once<String, Engine> engine = new Once<>();
  private final Once<List<String>, Builder> containers = new Once<>();

  /** Tells {@code news} of slow things, such as building an image. */
  public Runners(RunnerChoice choice, Bundle bundle, Cache cache, Consumer<String> news) {
    this.choice = choice;
    this.bundle = bundle;
    this.cache = cache;
    this.news = news;
    local = new Builder(new LocalRunner(), bundle, cache);
  }

  public Builder local() {
    return local;
  }

  public Engine engine() {
    return engine.get("engine", Engine::connect);
  }

  /** Why no container can be started, if none can. */
  public Optional<String> engineProblem() {
    try {
      engine();
      return Optional.empty();
    } catch (Problem e) {
      return Optional.of(e.toString());
    }
  }

  public boolean usesContainer(Cell cell) {
    return switch (choice) {
      case LOCAL -> false;
      case CONTAINER -> true;
      case AUTO ->
          cell.port().cc().isEmpty()
              && !local.missing(cell, true).isEmpty()
              && engineProblem().isEmpty();
    };
  }

  public Builder builderFor(Cell cell) {
    if (!usesContainer(cell)) {
      return local;
    }
    List<String> common = Toolchain.commonPackages(engine().machine());
    List<String> extra =
        new Toolchain(cell, engine().machine())
            .requirements(true).stream()
                .map(Requirement::debianPackage)
                .filter(name -> !name.isEmpty() && !common.contains(name))
                .distinct()
                .sorted()
                .toList();
    return containers.get(
        extra,
        () -> new Builder(engine().start(bundle.dockerfile(), common, extra, news), bundle, cache));
  }

  @Override
  public void close() {
    containers.computed().forEach(builder -> builder.runner().close());
  }
}
