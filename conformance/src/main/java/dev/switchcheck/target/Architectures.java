package dev.switchcheck.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.MutableConfigOverride;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.tomlj.Toml;

/** The one place where an architecture is registered. */
public final class Architectures {
  private static final String FOLDER =
      "/dev/switchcheck/bundle/files/conformance/src/main/native/arch/";

  private static final JsonMapper TABLES =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .withConfigOverride(List.class, Architectures::emptyIfAbsent)
          .withConfigOverride(Set.class, Architectures::emptyIfAbsent)
          .withConfigOverride(String.class, Architectures::emptyIfAbsent)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .build();

  /** In the order in which reports list them. */
  public static final List<Architecture> ALL =
      Stream.of("x86_64", "aarch64", "riscv64", "armv7", "i386", "ppc64le", "s390x")
          .map(Architectures::read)
          .toList();

  private Architectures() {}

  private static void emptyIfAbsent(MutableConfigOverride type) {
    type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
  }

  private static Architecture read(String name) {
    try {
      String table = "name = '" + name + "'\n" + nativeSource(name + "/target.toml");
      return TABLES.readValue(Toml.parse(table).toJson(), Architecture.class);
    } catch (IOException e) {
      throw Problem.cannot("read the table of " + name, e);
    }
  }

  /** The text of a file in native/arch. */
  public static String nativeSource(String path) {
    try {
      return IOUtils.resourceToString(Path.of(FOLDER, path).normalize().toString(), UTF_8);
    } catch (IOException e) {
      throw Problem.cannot("read the bundled file " + path, e);
    }
  }

  public static List<Architecture> having(Architecture.Trait trait) {
    return ALL.stream().filter(arch -> arch.has(trait)).toList();
  }

  public static Optional<Architecture> find(String name) {
    return ALL.stream().filter(arch -> arch.isCalled(name.strip())).findFirst();
  }

  public static Architecture named(String name) {
    return find(name).orElseThrow(() -> new Problem(unknown(name)));
  }

  public static String unknown(String name) {
    return Names.unknown("architecture", name, ALL.stream().map(Architecture::name).toList());
  }
}
