package dev.switchcheck.host.docker;

import com.sun.security.auth.module.UnixSystem;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;

/** Says why no engine can be reached. Testcontainers tells that only to its log. */
final class Sockets {
  private static final int CONNECT_MILLISECONDS = 2000;

  private Sockets() {}

  /** Where Testcontainers looks when no address is set. */
  static List<String> usual() {
    String home = "unix://" + System.getProperty("user.home");
    String rootless = "/run/user/" + new UnixSystem().getUid();
    return List.of(
        "unix://" + System.getenv().getOrDefault("XDG_RUNTIME_DIR", rootless) + "/docker.sock",
        home + "/.docker/run/docker.sock",
        "unix:///var/run/docker.sock",
        home + "/.docker/desktop/docker.sock");
  }

  /** The first address that takes a connection, or a {@link Problem} that lists them all. */
  static String firstListening(List<String> addresses) {
    StringBuilder tried = new StringBuilder();
    for (String address : addresses) {
      try {
        connect(new URI(address));
        return address;
      } catch (IOException | URISyntaxException | IllegalArgumentException e) {
        tried.append("\n  ").append(address).append(": ").append(e.getMessage());
      }
    }
    throw new Problem("no Docker engine answered (DOCKER_HOST names one):" + tried);
  }

  private static void connect(URI address) throws IOException {
    if ("unix".equals(address.getScheme()) && address.getPath() != null) {
      SocketChannel.open(UnixDomainSocketAddress.of(address.getPath())).close();
    } else if ("tcp".equals(address.getScheme()) && address.getPort() >= 0) {
      try (Socket socket = new Socket()) {
        socket.connect(
            new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_MILLISECONDS);
      }
    } else {
      throw new IOException("it must be unix:///PATH or tcp://HOST:PORT");
    }
  }
}
