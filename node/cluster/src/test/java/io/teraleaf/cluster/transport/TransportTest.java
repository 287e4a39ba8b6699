package io.teraleaf.cluster.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransportTest {
  private static final String SECRET = "correct horse";
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Duration OFTEN = Duration.ofMillis(40);
  private static final Connection.Handler ECHO =
      (_, channel) -> channel.answer(message(channel.receive().readBytes()));

  private final List<Transport> transports = new ArrayList<>();

  @AfterEach
  void closeTransports() {
    transports.forEach(Transport::close);
  }

  private Transport transport(String secret, Duration heartbeat) {
    transports.add(new Transport(new TcpNetwork(Optional.empty(), heartbeat), secret));
    return transports.getLast();
  }

  private Address serve(Duration heartbeat, Connection.Handler handler) {
    return transport(SECRET, heartbeat).listen(new Address("127.0.0.1", 0), handler);
  }

  private Connection connect(Connection.Handler handler) {
    return transport(SECRET, NEVER).dial(serve(NEVER, handler), ECHO);
  }

  private static ByteWriter message(byte[] content) {
    ByteWriter out = new ByteWriter();
    out.writeBytes(content);
    return out;
  }

  private static Socket plainSocket(Address address) throws IOException {
    return new Socket(InetAddress.getByName(address.host()), address.port());
  }

  private static Socket greetedSocket(Address address) throws IOException {
    Socket socket = plainSocket(address);
    byte[] greeting = Greeting.PLAIN.getBytes(StandardCharsets.US_ASCII);
    socket.getOutputStream().write(greeting);
    assertThat(socket.getInputStream().readNBytes(greeting.length)).isEqualTo(greeting);
    return socket;
  }

  private static void writeFrame(Socket socket, ByteWriter frame) throws IOException {
    ByteWriter out = new ByteWriter();
    out.writeInt(frame.size());
    out.writeRaw(frame.array(), 0, frame.size());
    socket.getOutputStream().write(out.toByteArray());
  }

  private static ByteWriter hello() {
    ByteWriter out = new ByteWriter();
    out.writeByte(Handshake.HELLO);
    ProtocolVersions.CURRENT.write(out);
    out.writeBytes(new byte[Handshake.NONCE_BYTES]);
    return out;
  }

  @Test
  void concurrentCallsOfEverySizeGetTheirOwnAnswers() {
    Connection connection = connect(ECHO);
    int part = Channel.MAX_PART_BYTES;
    Parallel.forEach(
        List.of(0, 1, 1000, part - 4, part - 3, part - 2, 2 * part, 3 * Channel.MAX_WINDOW_BYTES),
        size -> {
          byte[] content = new byte[size];
          new Random(size).nextBytes(content);
          assertThat(Arrays.mismatch(connection.call(message(content)).readBytes(), content))
              .isEqualTo(-1);
        });
  }

  @Test
  void theAcceptorCanCallTheDialer() {
    Connection connection =
        connect((back, channel) ->
            channel.send(message(back.call(message(new byte[] {7})).readBytes())));
    assertThat(connection.call(message(new byte[0])).readBytes()).containsExactly(7);
  }

  @Test
  void errorsKeepTheirCodeAndMessage() {
    Connection connection =
        connect((_, _) -> {
          throw new SqlException(ErrorCode.DATA_TOO_LONG, "zu groß");
        });
    assertThatThrownBy(() -> connection.call(message(new byte[0])))
        .hasFieldOrPropertyWithValue("code", ErrorCode.DATA_TOO_LONG)
        .hasMessage("zu groß");
    assertThat(connection.isOpen()).isTrue();
  }

  @Test
  void aFullHeapAtThePeerIsAMemoryError() {
    Connection connection =
        connect((_, _) -> {
          throw new OutOfMemoryError("Java heap space");
        });
    assertThatThrownBy(() -> connection.call(message(new byte[0])))
        .hasFieldOrPropertyWithValue("code", ErrorCode.MEMORY_LIMIT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "correct horse "})
  void aWrongSecretIsRefusedClearly(String secret) {
    Address address = serve(NEVER, ECHO);
    assertThatThrownBy(() -> transport(secret, NEVER).dial(address, ECHO))
        .hasFieldOrPropertyWithValue("code", ErrorCode.ACCESS_DENIED)
        .hasMessageContaining("cluster secret is wrong");
  }

  @Test
  void aRequestInPlaceOfTheProofIsNotServed() throws IOException {
    AtomicBoolean served = new AtomicBoolean();
    try (Socket socket = greetedSocket(serve(NEVER, (_, _) -> served.set(true)))) {
      writeFrame(socket, hello());
      ByteWriter request = new ByteWriter();
      request.writeRaw(FrameType.OPEN.header(1), 0, FrameType.HEADER_BYTES);
      writeFrame(socket, request);
      assertThat(socket.getInputStream().readAllBytes()).endsWith(Handshake.REFUSED);
    }
    assertThat(served).isFalse();
  }

  /** A release speaks its own version and the one before. */
  private Transport release(int version) {
    ProtocolVersions versions = new ProtocolVersions(version - 1, version);
    transports.add(new Transport(new TcpNetwork(Optional.empty(), NEVER), SECRET, versions));
    return transports.getLast();
  }

  @ParameterizedTest
  @CsvSource({"5, 5, 5", "5, 6, 5", "6, 5, 5"})
  void consecutiveReleasesAgreeOnTheHighestCommonVersion(int dialer, int acceptor, int agreed) {
    Address address =
        release(acceptor)
            .listen(
                new Address("127.0.0.1", 0),
                (peer, channel) -> channel.answer(message(new byte[peer.protocolVersion()])));
    Connection connection = release(dialer).dial(address, ECHO);
    assertThat(connection.protocolVersion()).isEqualTo(agreed);
    assertThat(connection.call(message(new byte[0])).readBytes()).hasSize(agreed);
  }

  @ParameterizedTest
  @CsvSource({
    "5, 7, 'protocol 6 to 7, and this node speaks 4 to 5'",
    "7, 5, 'protocol 4 to 5, and this node speaks 6 to 7'"
  })
  void releasesFurtherApartAreRefusedClearly(int dialer, int acceptor, String reason) {
    Address address = release(acceptor).listen(new Address("127.0.0.1", 0), ECHO);
    assertThatThrownBy(() -> release(dialer).dial(address, ECHO))
        .hasFieldOrPropertyWithValue("code", ErrorCode.BAD_HANDSHAKE)
        .hasMessageContaining(reason);
  }

  @Test
  void anAnswerEndsItsChannelAtBothEndsInOneFrame() {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    Transport dialer = transport(SECRET, NEVER);
    Address address =
        serve(
            NEVER,
            (_, channel) -> {
              channel.onEnd(() -> ended.complete(true));
              channel.answer(new ByteWriter());
            });
    dialer.dial(address, ECHO).call(new ByteWriter());
    assertThat(ended.join()).isTrue();
    assertThat(dialer.traffic().sentBytes()).isEqualTo(FrameType.HEADER_BYTES);
    assertThat(transports.getLast().traffic().sentBytes()).isEqualTo(FrameType.HEADER_BYTES);
  }

  @Test
  void anInterruptedSenderDoesNotBreakTheConnection() {
    Connection connection = connect(ECHO);
    Thread.currentThread().interrupt();
    assertThat(connection.call(message(new byte[] {1})).readBytes()).containsExactly(1);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(connection.isOpen()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {Handshake.MAX_FRAME_BYTES + 1, 0, -1})
  void aFrameOfAWrongSizeEndsTheHandshake(int length) throws IOException {
    try (Socket socket = greetedSocket(serve(NEVER, ECHO))) {
      ByteWriter out = new ByteWriter();
      out.writeInt(length);
      socket.getOutputStream().write(out.toByteArray());
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anotherProtocolIsDisconnected() throws IOException {
    try (Socket socket = plainSocket(serve(NEVER, ECHO))) {
      socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void busyChannelsShareOneAllowanceForTheirWindows() {
    Connection connection =
        connect((_, channel) -> {
          while (true) {
            channel.send(message(new byte[Channel.MAX_WINDOW_BYTES]));
          }
        });
    List<Channel> channels = new ArrayList<>();
    for (int i = 0; i < 2 * Connection.MAX_LENT_BYTES / Channel.MAX_WINDOW_BYTES; i++) {
      channels.add(connection.open(message(new byte[0])));
      assertThat(channels.getLast().receive().readBytes()).hasSize(Channel.MAX_WINDOW_BYTES);
    }
    assertThat(connection.windows.usedBytes())
        .isBetween(
            (long) Connection.MAX_LENT_BYTES - Channel.MAX_WINDOW_BYTES,
            (long) Connection.MAX_LENT_BYTES);
    channels.forEach(Channel::close);
    assertThat(connection.windows.usedBytes()).isZero();
  }

  @Test
  void aSilentStrangerIsDisconnected() throws IOException {
    try (Socket socket = plainSocket(serve(OFTEN, ECHO))) {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void unfinishedHandshakesAreLimited() throws IOException {
    Address address = serve(NEVER, ECHO);
    List<Socket> waiting = new ArrayList<>();
    try {
      for (int i = 0; i < Transport.MAX_PENDING_HANDSHAKES; i++) {
        waiting.add(greetedSocket(address));
      }
      try (Socket oneTooMany = plainSocket(address)) {
        assertThat(oneTooMany.getInputStream().read()).isEqualTo(-1);
      }
    } finally {
      for (Socket socket : waiting) {
        socket.close();
      }
    }
    Transport dialer = transport(SECRET, NEVER);
    await().ignoreExceptions().until(() -> dialer.dial(address, ECHO).isOpen());
  }

  @ParameterizedTest
  @CsvSource({"1, 262145, a frame of", "3, 65536, credit"})
  void aPeerThatExceedsALimitIsDisconnected(int frames, int bytes, String reason) {
    CompletableFuture<Connection> accepted = new CompletableFuture<>();
    Connection connection =
        connect((peer, _) -> {
          accepted.complete(peer);
          throw peer.awaitEnd();
        });
    connection.send(FrameType.OPEN, 1, new byte[0], 0, 0);
    for (int i = 0; i < frames; i++) {
      connection.send(FrameType.PART, 1, new byte[bytes], 0, bytes);
    }
    assertThat(accepted.join().awaitEnd()).hasMessageContaining(reason);
  }

  @Test
  void openChannelsAreLimited() {
    Connection connection =
        connect((_, channel) -> {
          channel.receive();
          channel.receive();
        });
    for (int i = 0; i < Connection.MAX_CHANNELS; i++) {
      connection.open(message(new byte[0]));
    }
    assertThatThrownBy(() -> connection.open(message(new byte[0])))
        .hasFieldOrPropertyWithValue("code", ErrorCode.TOO_MANY_CONNECTIONS);
  }

  @Test
  void aSlowReaderHoldsUpItsOwnChannelOnly() {
    int size = 10_000;
    AtomicInteger sent = new AtomicInteger();
    CompletableFuture<Thread> sender = new CompletableFuture<>();
    Connection connection =
        connect((_, channel) -> {
          if (channel.receive().readBytes().length > 0) {
            sender.complete(Thread.currentThread());
            while (sent.get() < 200) {
              channel.send(message(new byte[size]));
              sent.incrementAndGet();
            }
          }
          channel.send(message(new byte[0]));
        });
    try (Channel slow = connection.open(message(new byte[1]))) {
      int fitting = Channel.FIRST_WINDOW_BYTES / size;
      await()
          .until(() -> sent.get() >= fitting && sender.join().getState() == Thread.State.WAITING);
      assertThat(connection.call(message(new byte[0])).readBytes()).isEmpty();
      assertThat(sent).hasValue(fitting);
      for (int i = 0; i < 200; i++) {
        assertThat(slow.receive().readBytes()).hasSize(size);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingStopsASenderThatWaitsForCredit(boolean wholeConnection) {
    CompletableFuture<Boolean> notified = new CompletableFuture<>();
    CompletableFuture<ErrorCode> stopped = new CompletableFuture<>();
    Connection connection =
        connect((_, channel) -> {
          channel.onEnd(() -> notified.complete(true));
          try {
            channel.send(message(new byte[0]));
            channel.send(message(new byte[2 * Channel.MAX_WINDOW_BYTES]));
          } catch (SqlException e) {
            stopped.complete(e.code());
          }
        });
    Channel channel = connection.open(message(new byte[0]));
    channel.receive();
    if (wholeConnection) {
      connection.close();
    } else {
      channel.close();
    }
    assertThat(stopped.join())
        .isEqualTo(wholeConnection ? ErrorCode.NODE_UNAVAILABLE : ErrorCode.INTERRUPTED);
    assertThat(notified.join()).isTrue();
  }

  @Test
  void aPeerWithoutHeartbeatsFailsWaitingCallsByName() {
    Address frozen =
        serve(
            NEVER,
            (peer, _) -> {
              throw peer.awaitEnd();
            });
    Transport dialer = transport(SECRET, OFTEN);
    Connection connection =
        await().ignoreExceptions().until(() -> dialer.dial(frozen, ECHO), Objects::nonNull);
    assertThatThrownBy(() -> connection.call(message(new byte[0])))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NODE_UNAVAILABLE)
        .hasMessage("Node " + frozen + " is unavailable: it missed 8 heartbeats");
  }

  @Test
  void aPortInUseIsNamed() {
    Address taken = serve(NEVER, ECHO);
    assertThatThrownBy(() -> transport(SECRET, NEVER).listen(taken, ECHO))
        .hasMessageStartingWith("Cannot listen for nodes on " + taken);
  }

  @Test
  void addressesAreReadOrRefused() {
    assertThat(Address.parse("leaf-1:3307")).isEqualTo(new Address("leaf-1", 3307));
    assertThat(Address.parse("[::1]:1")).isEqualTo(new Address("::1", 1)).hasToString("[::1]:1");
    assertThat(new Address("0.0.0.0", 5).seenFrom("leaf-1")).hasToString("leaf-1:5");
    for (String bad : List.of("", "host", ":1", "host:", "host:0", "host:65536", "::1:5")) {
      assertThatThrownBy(() -> Address.parse(bad)).hasMessageContaining("HOST:NODE_PORT");
    }
  }
}
