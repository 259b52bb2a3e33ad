package dev.switchcheck.host.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketsTest {
  @TempDir Path folder;

  @Test
  void listsEveryAddressWithItsReason() throws IOException {
    List<String> addresses =
        List.of(
            "unix://" + folder.resolve("absent.sock"),
            "unix://" + Files.createFile(folder.resolve("stale.sock")),
            "ssh://me@engine.invalid",
            "tcp://no-port.invalid",
            "unix:relative",
            "two words");
    assertThatThrownBy(() -> Sockets.firstListening(addresses))
        .isInstanceOf(Problem.class)
        .hasMessageContainingAll(
            addresses.stream().map(address -> "\n  " + address + ": ").toArray(String[]::new))
        .hasMessageContaining("engine.invalid: it must be unix:///PATH or tcp://HOST:PORT")
        .hasMessageNotContainingAny("Exception", "null");
  }

  @Test
  void takesTheFirstAddressThatListens() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      String live = "tcp://127.0.0.1:" + server.getLocalPort();
      assertThat(Sockets.firstListening(List.of("unix://" + folder.resolve("absent"), live)))
          .isEqualTo(live);
    }
  }
}
