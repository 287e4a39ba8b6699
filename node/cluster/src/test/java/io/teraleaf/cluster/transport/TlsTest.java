package io.teraleaf.cluster.transport;

import static io.teraleaf.cluster.transport.TestAuthority.days;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transport.Certificates.Sources;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TlsTest {
  private static final String SECRET = "correct horse";
  private static final TestAuthority OURS = new TestAuthority("ours");
  private static final TestAuthority THEIRS = new TestAuthority("theirs");
  private static final Connection.Handler ECHO =
      (_, channel) -> channel.answer(message(channel.receive().readBytes()));

  private final List<Transport> transports = new ArrayList<>();
  private volatile Instant now = TestAuthority.NOW;

  @AfterEach
  void closeTransports() {
    transports.forEach(Transport::close);
  }

  private static ByteWriter message(byte[] content) {
    ByteWriter out = new ByteWriter();
    out.writeBytes(content);
    return out;
  }

  private Certificates load(Sources sources) {
    return new Certificates(() -> sources, () -> now);
  }

  private Transport node(Optional<Certificates> certificates, String secret) {
    transports.add(new Transport(new TcpNetwork(certificates), secret));
    return transports.getLast();
  }

  private Transport node(Sources sources) {
    return node(Optional.of(load(sources)), SECRET);
  }

  private static Address listen(Transport node) {
    return node.listen(new Address("127.0.0.1", 0), ECHO);
  }

  private static Sources trusting(Sources sources, String bundle) {
    return new Sources(sources.chain(), sources.key(), new Pem("ca", bundle));
  }

  private static Sources withKey(Sources sources, String key) {
    return new Sources(sources.chain(), new Pem("key", key), sources.authorities());
  }

  private static void assertEchoes(Connection connection, int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    assertThat(Arrays.mismatch(connection.call(message(content)).readBytes(), content))
        .isEqualTo(-1);
  }

  private static void assertRefused(
      Transport dialer, Address address, ErrorCode code, String reason) {
    assertThatThrownBy(() -> dialer.dial(address, ECHO))
        .hasFieldOrPropertyWithValue("code", code)
        .hasMessageContaining(reason);
  }

  @Test
  void messagesOfEverySizeArriveAndNoneIsReadableOnTheWire() throws IOException {
    Address target = listen(node(OURS.issue(days(1))));
    Connection direct = node(OURS.issue(days(1))).dial(target, ECHO);
    Parallel.forEach(List.of(0, 1000, 70_000, 3 << 20), size -> assertEchoes(direct, size));

    String words = "a row that nobody else may read";
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    try (ServerSocket relay = new ServerSocket(0, 1, loopback);
        Socket far = new Socket(loopback, target.port())) {
      CompletableFuture<Connection> relayed =
          CompletableFuture.supplyAsync(
              () ->
                  node(OURS.issue(days(1)))
                      .dial(new Address("127.0.0.1", relay.getLocalPort()), ECHO),
              Thread::startVirtualThread);
      try (Socket near = relay.accept()) {
        Thread.startVirtualThread(() -> copy(near, far, wire));
        Thread.startVirtualThread(() -> copy(far, near, wire));
        assertThat(relayed.join().call(message(words.getBytes(UTF_8))).readString())
            .isEqualTo(words);
      }
    }
    assertThat(wire.toString(StandardCharsets.ISO_8859_1))
        .startsWith(Greeting.TLS)
        .doesNotContain(words);
  }

  private static void copy(Socket from, Socket to, ByteArrayOutputStream record) {
    byte[] bytes = new byte[4096];
    try {
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        record.write(bytes, 0, count);
        to.getOutputStream().write(bytes, 0, count);
      }
    } catch (IOException _) {
      // The test has closed the sockets.
    }
  }

  @ParameterizedTest
  @CsvSource({"RSA, RSA PRIVATE KEY", "EC, EC PRIVATE KEY", "Ed25519, PRIVATE KEY"})
  void readsEachKindOfKeyAndAChain(String algorithm, String label) {
    KeyPair keys = TestAuthority.newKeys(algorithm);
    String key = TestAuthority.pem(keys.getPrivate());
    assertThat(key).startsWith("-----BEGIN " + label);
    Sources sources = withKey(new TestAuthority("branch", OURS).issue(keys, days(600)), key);
    assertThat(load(sources).expiry()).as("the intermediate's").isEqualTo(days(500));
    assertEchoes(node(sources).dial(listen(node(sources)), ECHO), 10);
  }

  @Test
  void aCertificateDoesNotReplaceTheSecret() {
    Sources sources = OURS.issue(days(1));
    assertRefused(
        node(Optional.of(load(sources)), "wrong"),
        listen(node(sources)),
        ErrorCode.ACCESS_DENIED,
        "cluster secret is wrong");
  }

  @Test
  void plainAndTlsNodesExplainTheirMismatch() {
    Transport plain = node(Optional.empty(), SECRET);
    Transport tls = node(OURS.issue(days(1)));
    assertRefused(
        plain, listen(tls), ErrorCode.BAD_HANDSHAKE, "it uses TLS and this node does not");
    assertRefused(
        tls, listen(plain), ErrorCode.BAD_HANDSHAKE, "this node uses TLS and it does not");
  }

  @Test
  void eachEndChecksTheOthersAuthority() {
    Transport member = node(OURS.issue(days(1)));
    Transport outsider = node(trusting(THEIRS.issue(days(1)), THEIRS.root() + OURS.root()));
    assertRefused(
        member,
        listen(outsider),
        ErrorCode.ACCESS_DENIED,
        "its TLS certificate is not signed by an authority in --node-tls-ca (its issuer is 'CN=theirs')");
    assertRefused(
        outsider,
        listen(member),
        ErrorCode.ACCESS_DENIED,
        "it does not accept this node's TLS certificate");
  }

  @Test
  void anExpiredCertificateMakesNoNewConnection() {
    Transport lasting = node(OURS.issue(days(9)));
    Transport expiring = node(OURS.issue(days(1)));
    Address address = listen(lasting);
    Connection earlier = expiring.dial(address, ECHO);
    now = days(2);
    assertRefused(
        lasting,
        listen(expiring),
        ErrorCode.ACCESS_DENIED,
        "its TLS certificate expired at " + days(1));
    assertRefused(
        expiring,
        address,
        ErrorCode.ACCESS_DENIED,
        "this node's TLS certificate, which expired at " + days(1));
    assertEchoes(earlier, 10);
  }

  @Test
  void theAuthorityIsReplacedWithoutARestart() {
    Sources old = OURS.issue(days(1));
    AtomicReference<Sources> files = new AtomicReference<>(old);
    Certificates certificates = new Certificates(files::get, () -> now);
    Address address = listen(node(Optional.of(certificates), SECRET));
    Transport unchanged = node(trusting(old, OURS.root() + THEIRS.root()));
    Connection earlier = unchanged.dial(address, ECHO);

    files.set(THEIRS.issue(days(5)));
    certificates.reload();

    assertThat(certificates.expiry()).isEqualTo(days(5));
    assertEchoes(node(THEIRS.issue(days(1))).dial(address, ECHO), 10);
    assertRefused(unchanged, address, ErrorCode.ACCESS_DENIED, "does not accept");
    assertEchoes(earlier, 10);
  }

  @Test
  void aBadSetStopsAStartAndIsIgnoredByAReload() {
    Sources good = OURS.issue(days(1));
    Sources next = OURS.issue(days(2));
    String certificate = next.chain().text();
    Map<String, Sources> bad = new LinkedHashMap<>();
    bad.put("key is not the key of cert", withKey(next, good.key().text()));
    bad.put("key holds no private key", withKey(next, ""));
    bad.put(
        "key holds a key with a passphrase",
        withKey(next, next.key().text().replace(" PRIVATE", " ENCRYPTED PRIVATE")));
    bad.put("key holds a damaged key", withKey(next, next.key().text().replace("\nM", "\nA")));
    bad.put("ca is cut short", trusting(next, OURS.root() + THEIRS.root().substring(0, 100)));
    bad.put(
        "ca holds a damaged certificate", trusting(next, certificate.replace("\nMII", "\nAAA")));
    bad.put("cert is not signed by an authority", trusting(next, THEIRS.root()));
    bad.put("cert expired at", OURS.issue(days(-1)));
    bad.put("cert is not fit for both", OURS.issue(days(2), KeyPurposeId.id_kp_serverAuth));
    AtomicReference<Sources> files = new AtomicReference<>(good);
    Certificates certificates = new Certificates(files::get, () -> now);
    bad.forEach((reason, sources) -> {
      assertThatThrownBy(() -> load(sources)).hasMessageStartingWith(reason);
      files.set(sources);
      certificates.reload();
      assertThat(certificates.isStale()).isTrue();
      assertThat(certificates.expiry()).isEqualTo(days(1));
    });
    assertEchoes(node(good).dial(listen(node(Optional.of(certificates), SECRET)), ECHO), 10);

    files.set(next);
    certificates.reload();
    assertThat(certificates.isStale()).isFalse();
    assertThat(certificates.expiry()).isEqualTo(days(2));
  }
}
