package dev.switchcheck.host.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.URLDecoder;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server on a Unix socket. It refuses every request that it has no answer for. */
final class FakeEngine implements AutoCloseable {
  static final String REFUSAL = "the fake engine refuses";
  static final String NOT_FOUND = "";

  final List<String> requests = new CopyOnWriteArrayList<>();
  final String address;
  private final Map<String, String> answers;
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  /** An answer's key is a part of the request's first line. */
  FakeEngine(Path socket, Map<String, String> answers) throws IOException {
    this.answers = answers;
    address = "unix://" + socket;
    server.bind(UnixDomainSocketAddress.of(socket));
    new Thread(this::serve).start();
  }

  private void serve() {
    while (server.isOpen()) {
      try (SocketChannel client = server.accept()) {
        InputStream input = Channels.newInputStream(client);
        String head = readHead(input);
        String line = URLDecoder.decode(head.lines().findFirst().orElseThrow(), UTF_8);
        requests.add(line);
        client.write(ByteBuffer.wrap(answer(line).getBytes(UTF_8)));
        client.shutdownOutput();
        input.readAllBytes();
      } catch (IOException ignored) {
        // A client only checked that the socket listens, or the test is over.
      }
    }
  }

  private static String readHead(InputStream input) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf("\r\n\r\n") < 0) {
      int next = input.read();
      if (next < 0) {
        throw new IOException("the request ended early");
      }
      text.append((char) next);
    }
    return text.toString();
  }

  private String answer(String line) {
    String body =
        answers.keySet().stream()
            .filter(line::contains)
            .findFirst()
            .map(answers::get)
            .orElse(REFUSAL);
    int status = body.equals(REFUSAL) ? 500 : body.equals(NOT_FOUND) ? 404 : 200;
    return "HTTP/1.1 %d X\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, body.length(), body);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
