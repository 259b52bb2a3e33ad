package dev.switchcheck.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.BuildImageCmd;
import com.github.dockerjava.api.command.BuildImageResultCallback;
import com.github.dockerjava.api.exception.DockerClientException;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.BuildResponseItem;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The toolchain image, tagged by everything that goes into it. */
final class Image {
  /** The names reach a shell and apt unquoted. A final dash would ask apt for a removal. */
  private static final Pattern PACKAGE =
      Pattern.compile("[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?");

  private static final int MOST_LOG_LINES = 15;

  private final Path dockerfile;
  private final Map<String, String> arguments = new TreeMap<>();
  private final String network;

  Image(
      Path dockerfile,
      List<String> toolchainPackages,
      List<String> extraPackages,
      Map<String, String> environment) {
    this.dockerfile = dockerfile;
    network = environment.getOrDefault("SWITCHCHECK_BUILD_NETWORK", "");
    String base = environment.getOrDefault("SWITCHCHECK_BASE_IMAGE", "");
    if (!base.isEmpty()) {
      arguments.put("BASE_IMAGE", base);
    }
    arguments.put("TOOLCHAIN_PACKAGES", words(toolchainPackages));
    if (!extraPackages.isEmpty()) {
      arguments.put("EXTRA_PACKAGES", words(extraPackages));
    }
  }

  private static String words(List<String> packages) {
    for (String name : packages) {
      if (!PACKAGE.matcher(name).matches()) {
        throw new Problem("\"" + name + "\" is not the name of a Debian package");
      }
    }
    return String.join(" ", new TreeSet<>(packages));
  }

  String tag() throws IOException {
    Fingerprint content = new Fingerprint().addContent(dockerfile).add(relaySource());
    return "switchcheck:" + content.add(arguments.toString()).hex();
  }

  /** Returns the tag, after building the image if the engine lacks it. */
  String obtain(DockerClient docker, Consumer<String> progress) throws IOException {
    String tag = tag();
    try {
      docker.inspectImageCmd(tag).exec();
    } catch (NotFoundException e) {
      progress.accept("building the container image " + tag + "; later runs reuse it");
      build(docker, tag);
    }
    return tag;
  }

  private void build(DockerClient docker, String tag) throws IOException {
    ByteArrayOutputStream context = new ByteArrayOutputStream();
    try (Archive archive = new Archive(context)) {
      archive.add("Dockerfile", Files.readAllBytes(dockerfile), false);
      archive.add("relay.c", relaySource(), false);
    }
    BuildImageCmd build =
        docker
            .buildImageCmd(new ByteArrayInputStream(context.toByteArray()))
            .withTags(Set.of(tag))
            .withForcerm(true);
    arguments.forEach(build::withBuildArg);
    if (!network.isEmpty()) {
      build.withNetworkMode(network);
    }
    Log log = new Log();
    try {
      build.exec(log).awaitImageId();
    } catch (DockerClientException e) {
      throw new Problem(
          "cannot build the container image"
              + (arguments.containsKey("EXTRA_PACKAGES")
                  ? " with " + arguments.get("EXTRA_PACKAGES")
                  : "")
              + ":\n"
              + log.explain(e).indent(2).stripTrailing(),
          e);
    }
  }

  private static byte[] relaySource() throws IOException {
    try (InputStream source = Objects.requireNonNull(Image.class.getResourceAsStream("relay.c"))) {
      return source.readAllBytes();
    }
  }

  /** What the build's latest step printed. */
  private static final class Log extends BuildImageResultCallback {
    private final StringBuilder step = new StringBuilder();

    @Override
    public synchronized void onNext(BuildResponseItem item) {
      super.onNext(item);
      String text = Objects.requireNonNullElse(item.getStream(), "");
      if (text.startsWith("Step ")) {
        step.setLength(0);
      } else {
        step.append(text);
      }
    }

    /** The end of the step's output, or Docker's own words if the step was silent. */
    synchronized String explain(DockerClientException failure) {
      List<String> lines =
          step.toString()
              .replaceAll("\\e\\[[0-9;]*m", "")
              .lines()
              .filter(line -> !line.isBlank() && !line.matches(" ---> .*|Removing intermediate.*"))
              .toList();
      return lines.isEmpty()
          ? Failures.reason(failure)
          : lines.stream()
              .skip(Math.max(0, lines.size() - MOST_LOG_LINES))
              .collect(Collectors.joining("\n"));
    }
  }
}
