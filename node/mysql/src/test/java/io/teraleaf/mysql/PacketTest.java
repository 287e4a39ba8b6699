package io.teraleaf.mysql;

import static io.teraleaf.mysql.RawClient.DEPRECATE_EOF;
import static io.teraleaf.mysql.RawClient.LOCAL_FILES;
import static io.teraleaf.mysql.RawClient.PROTOCOL_41;
import static io.teraleaf.mysql.RawClient.QUERY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.mysql.handler.Timeouts;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What drivers hide or never send: exact replies, bad packets, limits and lost clients. */
class PacketTest extends ListenerFixture {
  private static final String PLAIN_OK = "00000002000000";

  private RawClient logIn(int capabilities) throws IOException {
    return RawClient.loggedIn(listener.port(), capabilities);
  }

  private void assertHandshakeFails(byte[] response, int code) throws IOException {
    try (RawClient client = new RawClient(listener.port())) {
      client.read();
      client.send(response);
      assertThat(client.readErrorCode()).isEqualTo(code);
      client.assertDisconnected();
    }
  }

  @Test
  void olderClientsGetEofPackets() throws IOException {
    try (RawClient client = logIn(0)) {
      client.command(QUERY, "echo hi");
      assertThat(client.readHex()).isEqualTo("01");
      assertThat(client.readText()).startsWith("\3def");
      assertThat(client.readHex()).isEqualTo("fe00000200");
      assertThat(client.readText()).isEqualTo("\2hi");
      assertThat(client.readHex()).isEqualTo("fe00000200");
    }
  }

  @Test
  void okCarriesRowsFlagsWarningsAndInfoUntilReset() throws IOException {
    try (RawClient client = logIn(DEPRECATE_EOF)) {
      client.command(0x02, "shop");
      assertThat(client.readHex()).isEqualTo(PLAIN_OK);
      client.command(QUERY, "begin");
      assertThat(client.readHex())
          .isEqualTo(
              "00fc2c0100030002000c" + HexFormat.of().formatHex("Records: 300".getBytes(UTF_8)));
      client.command(0x1F, "");
      assertThat(client.readHex()).isEqualTo(PLAIN_OK);
      assertThat(client.queryValue("whoami")).isEqualTo("guest/shop");
      assertThat(backend.openSessions).hasValue(1);
    }
  }

  @Test
  void answersTheMinorCommands() throws IOException {
    try (RawClient client = logIn(0)) {
      client.command(0x04, "trade\0");
      assertThat(client.readText()).contains("trade_id");
      assertThat(client.readHex()).startsWith("fe");
      client.command(0x09, "");
      assertThat(client.readText()).isEqualTo("Uptime: 7");
      client.command(0x1B, "\0\0");
      assertThat(client.readHex()).startsWith("fe");

      client.command(0x19, "\1\0\0\0");
      client.command(0x7F, "");
      assertThat(client.readErrorCode()).isEqualTo(1047);
      client.sendFrame(0, 0, new byte[0]);
      assertThat(client.readErrorCode()).isEqualTo(1835);
      client.command(0x01, "");
      client.assertDisconnected();
    }
  }

  @Test
  void severalStatementsRunUntilOneFailsAndOnlyIfTheClientAsked() throws IOException {
    try (RawClient client = logIn(DEPRECATE_EOF | RawClient.MULTI_STATEMENTS)) {
      client.command(QUERY, "set a;fail-after 0;begin");
      assertThat(client.readHex()).isEqualTo("0000000a000000");
      assertThat(client.readErrorCode()).isEqualTo(1690);
      client.command(QUERY, "set a;set b");
      assertThat(client.readHex()).isEqualTo("0000000a000000");
      assertThat(client.readHex()).isEqualTo(PLAIN_OK);
      client.command(0x1B, "\1\0");
      client.read();
      assertThat(client.queryValue("echo a;b")).isEqualTo("a;b");
    }
  }

  @Test
  void servesMoreConnectionsThanItHasPlatformThreads() throws Exception {
    List<RawClient> clients = new ArrayList<>();
    for (int i = 0; i <= MySqlListener.MAX_PLATFORM_THREADS; i++) {
      clients.add(logIn(DEPRECATE_EOF));
    }
    for (RawClient client : clients) {
      assertThat(client.queryValue("echo hi")).isEqualTo("hi");
    }
    clients.getLast().command(QUERY, "block");
    backend.blocked.await();
    for (RawClient client : clients) {
      client.close();
    }
    await().until(() -> listener.openConnections() == 0);
  }

  @Test
  void changeUserNeedsThePassword() throws IOException {
    try (RawClient client = logIn(DEPRECATE_EOF)) {
      client.command(0x11, "guest\0\0other\0\377\0caching_sha2_password\0");
      assertThat(client.readHex()).isEqualTo(PLAIN_OK);
      assertThat(client.queryValue("whoami")).isEqualTo("guest/other");
      client.command(0x11, "root\0\0\0\377\0caching_sha2_password\0");
      assertThat(client.readErrorCode()).isEqualTo(1045);
      client.assertDisconnected();
    }
  }

  @Test
  void literalsThatAreNotUtf8KeepEveryByte() throws IOException {
    try (RawClient client = logIn(DEPRECATE_EOF)) {
      assertThat(client.queryValue("echo _binary'\377\\0\\'''\\%', 'a''b', \"\376\""))
          .isEqualTo("_binary x'FF0027275C25', 'a''b',  _binary x'FE'");
      assertThat(client.queryValue("echo /* it's */ `a'` -- '\n'\377'"))
          .isEqualTo("/* it's */ `a'` -- '\n _binary x'FF'");
      assertThat(client.queryValue("echo '\357\277\275'")).isEqualTo("'\uFFFD'");
      for (String sql : List.of("echo a\377", "echo `\377`", "echo '\377")) {
        client.command(QUERY, sql);
        assertThat(client.readErrorCode()).isEqualTo(1300);
      }
    }
  }

  @Test
  void refusesBadHandshakes() throws IOException {
    assertHandshakeFails(new byte[] {1, 2}, 1835);
    assertHandshakeFails(RawClient.handshakeResponse(0, "guest\0\0"), 1043);
    assertHandshakeFails(RawClient.handshakeResponse(PROTOCOL_41, "guest\0\100short"), 1835);
    assertHandshakeFails(RawClient.handshakeResponse(PROTOCOL_41 | RawClient.TLS, ""), 1235);
  }

  @Test
  void allowsOnlySmallPacketsBeforeLogin() throws IOException {
    try (RawClient client = new RawClient(listener.port())) {
      client.read();
      client.sendFrame(1 << 20, 1, new byte[0]);
      assertThat(client.readErrorCode()).isEqualTo(1043);
      client.assertDisconnected();
    }
  }

  @Test
  void disconnectsAfterAPacketOutOfOrder() throws IOException {
    try (RawClient client = logIn(0)) {
      client.sendFrame(1, 5, new byte[] {0x0E});
      assertThat(client.readErrorCode()).isEqualTo(1156);
      client.assertDisconnected();
    }
  }

  @Test
  void guestsShareTheLimitOfConnections() throws IOException {
    restartWith(1, 1000, ListenerConfig.DEFAULT_LOGIN_TIMEOUT);
    assertThat(listener.admitGuest()).isEqualTo(1);
    assertThatThrownBy(listener::admitGuest).hasMessage("Too many connections");
    try (RawClient surplus = new RawClient(listener.port())) {
      assertThat(surplus.readErrorCode()).isEqualTo(1040);
    }
    listener.releaseGuest();
    logIn(0).close();
  }

  @Test
  void limitsPacketsAndConnections() throws IOException {
    restartWith(1, 1000, ListenerConfig.DEFAULT_LOGIN_TIMEOUT);
    try (RawClient client = logIn(0);
        RawClient surplus = new RawClient(listener.port())) {
      assertThat(surplus.readErrorCode()).isEqualTo(1040);
      assertThat(listener.refusedConnections()).isEqualTo(1);
      client.command(QUERY, "set " + "x".repeat(995));
      assertThat(client.readHex()).isEqualTo(PLAIN_OK);
      client.command(QUERY, "set " + "x".repeat(996));
      assertThat(client.readErrorCode()).isEqualTo(1153);
      client.assertDisconnected();
    }
    await().until(() -> listener.openConnections() == 0);
    logIn(0).close();
  }

  @Test
  void longCommandsShareABudgetThatEachGivesBack() throws IOException {
    restartWith(8, 4 << 20, 1 << 20, ListenerConfig.DEFAULT_LOGIN_TIMEOUT);
    try (RawClient greedy = logIn(0);
        RawClient modest = logIn(0)) {
      greedy.command(QUERY, "set " + "x".repeat(2 << 20));
      assertThat(greedy.readErrorCode()).isEqualTo(3170);
      greedy.assertDisconnected();
      for (int round = 0; round < 3; round++) {
        modest.command(QUERY, "set " + "x".repeat(900_000));
        assertThat(modest.readHex()).isEqualTo(PLAIN_OK);
      }
    }
  }

  @Test
  void disconnectsAClientThatNeverLogsIn() throws IOException {
    restartWith(1, 1000, Duration.ofMillis(50));
    try (RawClient client = new RawClient(listener.port())) {
      assertThatThrownBy(
              () -> {
                client.read();
                client.read();
              })
          .isInstanceOf(EOFException.class);
    }
  }

  @Test
  void disconnectsAnIdleClient() throws IOException {
    Duration brief = Duration.ofMillis(50);
    backend.timeouts = new Timeouts(brief, brief, brief);
    try (RawClient client = logIn(0)) {
      assertThat(client.readErrorCode()).isEqualTo(4031);
      client.assertDisconnected();
    }
  }

  @Test
  void aClientThatStopsReadingHoldsBackItsResultAndIsDropped() throws IOException {
    backend.timeouts =
        new Timeouts(Duration.ofHours(1), Duration.ofHours(1), Duration.ofMillis(200));
    try (RawClient client = logIn(0)) {
      client.command(QUERY, "batches " + Long.MAX_VALUE);
      await().until(() -> listener.openConnections() == 0);
      assertThat(backend.producedBatches.get()).isBetween(1L, 2000L);
    }
  }

  @Test
  void disconnectCancelsTheRunningStatement() throws Exception {
    try (RawClient client = logIn(0)) {
      client.command(QUERY, "block");
      backend.blocked.await();
    }
    await().until(() -> backend.openSessions.get() == 0);
  }

  @Test
  void aFileCutShortByADisconnectIsAFailure() throws IOException {
    try (RawClient client = logIn(LOCAL_FILES)) {
      client.command(QUERY, "load data local infile 'rows.csv'");
      assertThat(client.readText()).endsWith("rows.csv");
      client.send("1,2\n".getBytes(UTF_8));
    }
    assertThat(backend.loadOutcome.join()).isEqualTo("NETWORK_READ_FAILED");
  }

  @Test
  void aFullFrameOfAFileIsNotItsEnd() throws IOException {
    byte[] content = new byte[0xFF_FFFF + 3];
    new Random(1).nextBytes(content);
    try (RawClient client = logIn(LOCAL_FILES)) {
      client.command(QUERY, "load data local infile 'rows.csv'");
      client.read();
      client.send(Arrays.copyOf(content, 0xFF_FFFF));
      client.send(new byte[0]);
      client.send(Arrays.copyOfRange(content, 0xFF_FFFF, content.length));
      client.send(new byte[0]);
      assertThat(client.readText()).endsWith(Integer.toString(Arrays.hashCode(content)));
    }
  }

  @Test
  void localFilesNeedTheClientsConsent() throws IOException {
    try (RawClient client = logIn(0)) {
      client.command(QUERY, "load data local infile 'rows.csv'");
      assertThat(client.readErrorCode()).isEqualTo(3948);
    }
  }

  @Test
  void namesAPortInUse() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
      assertThatThrownBy(() -> start(ListenerConfig.of(HOST, taken.getLocalPort())))
          .hasMessageContaining(HOST + ":" + taken.getLocalPort());
    }
  }
}
