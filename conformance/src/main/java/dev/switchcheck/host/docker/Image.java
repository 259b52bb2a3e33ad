package dev.switchcheck.host.docker;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.BuildImageCmd;
import com.github.dockerjava.api.command.BuildImageResultCallback;
import com.github.dockerjava.api.exception.DockerClientException;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.BuildResponseItem;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.testcontainers.images.RemoteDockerImage;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.ImageNameSubstitutor;

/** The toolchain image, tagged by everything that goes into it. */
final class Image {
  /** The names reach a shell and apt unquoted. A final dash would ask apt for a removal. */
  private static final Pattern PACKAGE =
      Pattern.compile("[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?");

  /** In a build's output: colours, Docker's own lines, and the password in a proxy's address. */
  private static final Pattern HIDDEN =
      Pattern.compile("\\e\\[[0-9;]*m| ---> .*|Removing intermediate.*|(?<=://)\\S*@");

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

  static boolean exists(DockerClient docker, String name) {
    try {
      docker.inspectImageCmd(name).exec();
      return true;
    } catch (NotFoundException e) {
      return false;
    }
  }

  /** Builds the image if the engine lacks it. */
  RemoteDockerImage obtain(
      DockerClient docker, Map<String, String> proxies, Consumer<String> progress)
      throws IOException {
    String tag = tag();
    if (!exists(docker, tag)) {
      progress.accept("building the container image " + tag + "; later runs reuse it");
      ImageFromDockerfile image =
          new ImageFromDockerfile(tag, /* deleteOnExit= */ false)
              .withFileFromTransferable(
                  "Dockerfile", Transferable.of(Files.readAllBytes(dockerfile)))
              .withFileFromTransferable("relay.c", Transferable.of(relaySource()))
              .withTarget("runner")
              .withBuildArgs(arguments)
              .withBuildArgs(proxies);
      AtomicReference<BuildImageCmd> request = new AtomicReference<>();
      try {
        image
            .withBuildImageCmdModifier(
                build -> request.set(build.withForcerm(true).withNetworkMode(network)))
            .get();
      } catch (DockerClientException e) {
        byte[] context = ContainerRunner.tar(image.getTransferables());
        repeatWithOutput(
            Objects.requireNonNull(request.get())
                .withTarInputStream(new ByteArrayInputStream(context)));
      }
    }
    // No registry has this image, whatever Testcontainers' settings say about mirrors and pulls.
    return new RemoteDockerImage(DockerImageName.parse(tag))
        .withImageNameSubstitutor(ImageNameSubstitutor.noop())
        .withImagePullPolicy(name -> false);
  }

  /** Testcontainers hides what a build prints. The engine's cache skips to the step that failed. */
  private void repeatWithOutput(BuildImageCmd build) {
    StringBuilder step = new StringBuilder();
    BuildImageResultCallback listener =
        new BuildImageResultCallback() {
          @Override
          public void onNext(BuildResponseItem item) {
            String text = Objects.requireNonNullElse(item.getStream(), "");
            step.setLength(text.startsWith("Step ") ? 0 : step.append(text).length());
            super.onNext(item);
          }
        };
    try {
      build.exec(listener).awaitImageId();
    } catch (DockerClientException e) {
      String output = HIDDEN.matcher(step.toString()).replaceAll("");
      List<String> lines =
          (output.isBlank() ? e.getMessage() + "" : output)
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      String end =
          String.join(
              "\n  ", lines.subList(Math.max(0, lines.size() - MOST_LOG_LINES), lines.size()));
      String extra =
          arguments.containsKey("EXTRA_PACKAGES") ? " with " + arguments.get("EXTRA_PACKAGES") : "";
      throw new Problem("cannot build the container image" + extra + ":\n  " + end, e);
    }
  }

  private static byte[] relaySource() throws IOException {
    return IOUtils.toByteArray(Objects.requireNonNull(Image.class.getResource("relay.c")));
  }
}
