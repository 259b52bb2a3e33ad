package dev.switchcheck.campaign;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.MissingTools;
import dev.switchcheck.build.Once;
import dev.switchcheck.build.Requirement;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.docker.Engine;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Architecture;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds each cell a runner, and starts a container only when one is needed. */
public final class Runners implements AutoCloseable {
  private final RunnerChoice choice;
  private final Bundle bundle;
  private final Cache cache;
  private final Consumer<String> news;
  private final Builder local;
  private final Once<String, Engine> engine = new Once<>();
  private final Once<List<List<String>>, Builder> containers = new Once<>();
  private volatile List<Cell> expected = List.of();

  /** Tells {@code news} of slow things, such as building an image. */
  public Runners(RunnerChoice choice, Bundle bundle, Cache cache, Consumer<String> news) {
    this.choice = choice;
    this.bundle = bundle;
    this.cache = cache;
    this.news = news;
    local = new Builder(new LocalRunner(), bundle, cache);
  }

  /**
   * These cells will share one image, which has the toolchains of their architectures only.
   *
   * @throws MissingTools if one would run on this machine, which lacks packages for it
   */
  public void expect(List<Cell> cells, boolean withCxx) {
    expected = cells;
    // A package of another architecture is its own cell's error: the launcher cannot install it.
    List<String> packages =
        Requirement.packages(
            cells.stream()
                .filter(cell -> cell.isPorted() && !usesContainer(cell))
                .flatMap(cell -> local.missing(cell, withCxx).stream())
                .filter(each -> !each.isForeign())
                .toList());
    if (!packages.isEmpty()) {
      throw new MissingTools(packages);
    }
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
    List<Architecture> archs =
        Stream.concat(
                Stream.of(cell),
                expected.stream().filter(Cell::isPorted).filter(this::usesContainer))
            .map(Cell::arch)
            .toList();
    List<String> common = Toolchain.packagesFor(archs, engine().machine());
    List<String> extra =
        new Toolchain(cell, engine().machine())
            .requirements(true).stream()
                .map(Requirement::debianPackage)
                .filter(name -> !name.isEmpty() && !common.contains(name))
                .distinct()
                .sorted()
                .toList();
    return containers.get(
        List.of(common, extra),
        () -> new Builder(engine().start(bundle.dockerfile(), common, extra, news), bundle, cache));
  }

  @Override
  public void close() {
    containers.computed().forEach(builder -> builder.runner().close());
  }
}
