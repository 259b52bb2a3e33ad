package dev.switchcheck.subject;

import dev.switchcheck.target.Architecture;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * A switchcheck.toml, with every path made absolute and every glob expanded.
 *
 * @param archs the ports that exist; empty if the manifest does not say
 * @param withTables those that have an [arch.NAME] table
 * @param migration whether a suspended coroutine may be resumed on another thread
 * @param maxStackSize the largest stack that the library can give; MAX_VALUE if it has no limit
 * @param fpControlPerThread whether, by design, a switch leaves floating-point control alone
 */
public record Manifest(
    Path file,
    String name,
    List<Architecture> archs,
    Set<Architecture> withTables,
    int maxNesting,
    boolean migration,
    int maxStackSize,
    boolean fpControlPerThread,
    Map<String, Port> ports) {
  public static final String FILE_NAME = "switchcheck.toml";

  /** In paths and flags, stands for the folder of the project's own build. */
  public static final String BUILD_FOLDER = "{build}";

  /** The settings for one architecture: the common ones, then its own. Empty tools are Debian's. */
  public record Port(
      List<String> build,
      List<String> buildPackages,
      List<Path> sources,
      List<Path> runtimeSources,
      List<Path> includeDirs,
      List<String> cflags,
      List<String> cxxflags,
      List<String> ldflags,
      List<String> packages,
      List<CheckGlob> required,
      List<KnownFailure> knownFailures,
      List<String> cc,
      List<String> cxx,
      List<String> qemu) {

    private Port builtIn(Path folder) {
      Function<List<String>, List<String>> flags =
          all -> all.stream().map(flag -> flag.replace(BUILD_FOLDER, folder.toString())).toList();
      Function<List<Path>, List<Path>> paths =
          all ->
              all.stream()
                  .map(
                      path ->
                          path.startsWith(BUILD_FOLDER)
                              ? folder.resolve(Path.of(BUILD_FOLDER).relativize(path))
                              : path)
                  .toList();
      return new Port(
          build,
          buildPackages,
          paths.apply(sources),
          paths.apply(runtimeSources),
          paths.apply(includeDirs),
          flags.apply(cflags),
          flags.apply(cxxflags),
          flags.apply(ldflags),
          packages,
          required,
          knownFailures,
          cc,
          cxx,
          qemu);
    }

    public boolean hasCxx() {
      return Language.CXX.isAmong(sources);
    }
  }

  /** Whether it names the architecture as one that the library has a port for. */
  public boolean names(Architecture arch) {
    // Released manifests may keep a table for one of the first three that their archs leave out.
    return archs.contains(arch)
        || (withTables.contains(arch) && !arch.has(Architecture.Trait.IN_ALL));
  }

  /** With this folder in the place of {@link #BUILD_FOLDER}. */
  public Manifest builtIn(Path folder) {
    Map<String, Port> filled = new HashMap<>(ports);
    filled.replaceAll((arch, port) -> port.builtIn(folder));
    return new Manifest(
        file,
        name,
        archs,
        withTables,
        maxNesting,
        migration,
        maxStackSize,
        fpControlPerThread,
        filled);
  }

  public Port port(Architecture arch) {
    return Objects.requireNonNull(ports.get(arch.name()));
  }

  public Path folder() {
    return Objects.requireNonNull(file.getParent());
  }
}
