package dev.switchcheck.subject;

import dev.switchcheck.arch.Architecture;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A switchcheck.toml, with every path made absolute and every glob expanded.
 *
 * @param archs the ports that exist; empty if the manifest does not say
 * @param migration whether a suspended coroutine may be resumed on another thread
 */
public record Manifest(
    Path file,
    String name,
    List<Architecture> archs,
    int maxNesting,
    boolean migration,
    Map<String, Port> ports) {
  public static final String FILE_NAME = "switchcheck.toml";

  /** The settings for one architecture: the common ones, then its own. Empty tools are Debian's. */
  public record Port(
      List<Path> sources,
      List<Path> runtimeSources,
      List<Path> includeDirs,
      List<String> cflags,
      List<String> cxxflags,
      List<String> ldflags,
      List<String> packages,
      List<CheckGlob> required,
      Map<CheckGlob, String> knownFailures,
      List<String> cc,
      List<String> cxx,
      List<String> qemu) {

    private Port withRuntimeSources() {
      return new Port(
          Stream.concat(sources.stream(), runtimeSources.stream()).distinct().toList(),
          List.of(),
          includeDirs,
          cflags,
          cxxflags,
          ldflags,
          packages,
          required,
          knownFailures,
          cc,
          cxx,
          qemu);
    }

    public boolean hasCxx() {
      return sources.stream().anyMatch(source -> Language.of(source).orElseThrow() == Language.CXX);
    }

    public boolean isKnownToFail(String check) {
      return knownFailures.keySet().stream().anyMatch(glob -> glob.matches(check));
    }
  }

  public Port port(Architecture arch) {
    return Objects.requireNonNull(ports.get(arch.name()));
  }

  /** The subject as the runtime family builds it. */
  public Manifest withRuntimeSources() {
    Map<String, Port> whole = new HashMap<>(ports);
    whole.replaceAll((arch, port) -> port.withRuntimeSources());
    return new Manifest(file, name, archs, maxNesting, migration, whole);
  }

  public Path folder() {
    return Objects.requireNonNull(file.getParent());
  }
}
