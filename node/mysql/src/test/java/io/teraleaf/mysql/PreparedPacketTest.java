package io.teraleaf.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The COM_STMT commands, byte by byte. The fake backend gives each argument back as a row. */
class PreparedPacketTest extends ListenerFixture {
  private static final int PREPARE = 0x16;
  private static final int EXECUTE = 0x17;
  private static final int LONG_DATA = 0x18;
  private static final int CLOSE = 0x19;
  private static final int RESET = 0x1A;
  private static final int FETCH = 0x1C;
  private static final int RESET_CONNECTION = 0x1F;
  private static final String FIRST = "01000000";

  /** The first statement, with no cursor and one run. */
  private static final String RUN = FIRST + "00" + "01000000";

  /** Its one argument is not NULL, and its type follows. */
  private static final String RUN_WITH_TYPE = RUN + "00" + "01";

  private RawClient prepared(String sql) throws IOException {
    RawClient client = RawClient.loggedIn(listener.port(), RawClient.DEPRECATE_EOF);
    prepare(client, sql);
    return client;
  }

  private static void prepare(RawClient client, String sql) throws IOException {
    client.command(PREPARE, sql);
    ByteBuffer reply = ByteBuffer.wrap(client.read()).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(reply.get(0)).isZero();
    for (int i = reply.getChar(5) + reply.getChar(7); i > 0; i--) {
      assertThat(client.readText()).startsWith("\3def");
    }
  }

  /** The one row of a result with one column. */
  private static String run(RawClient client, String hex) throws IOException {
    client.commandInHex(EXECUTE, hex);
    assertThat(client.readHex()).isEqualTo("01");
    client.read();
    String row = client.readHex();
    assertThat(client.readHex()).startsWith("fe");
    return row;
  }

  private static int failure(RawClient client, int command, String hex) throws IOException {
    client.commandInHex(command, hex);
    return client.readErrorCode();
  }

  private static String counted(String text) {
    return "%02x%s".formatted(text.length(), HexFormat.of().formatHex(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "0100, ff, ffffffffffffffff",
    "0180, ff, ff00000000000000",
    "0200, 0080, 0080ffffffffffff",
    "0d00, ea07, ea07000000000000",
    "0380, ffffffff, ffffffff00000000",
    "0900, feffffff, feffffffffffffff",
    "0800, 0000000000000080, 0000000000000080",
    "0880, ffffffffffffffff, ffffffffffffffff",
    "0400, 0000c03f, 000000000000f83f",
    "0500, 000000000000f8bf, 000000000000f8bf",
    "0a00, 04e807021d, 04e807021d",
    "0a00, 07e807021d010203, 04e807021d",
    "0c00, 07e807021d173b3b, 07e807021d173b3b",
    "0700, 0bb1070c1f173b3b3f420f00, 0bb1070c1f173b3b3f420f00",
    "0b00, 00, 00",
    "0b00, 080122000000163b3b, 080122000000163b3b",
    "0b00, 0c000000000000000101000000, 0c000000000000000101000000",
    "fd00, 02c3a9, 02c3a9",
    "fe00, 02ff00, 02ff00",
    "fc00, 00, 00"
  })
  void anArgumentKeepsItsValue(String type, String sent, String returned) throws IOException {
    try (RawClient client = prepared("?")) {
      assertThat(run(client, RUN_WITH_TYPE + type + sent)).isEqualTo("0000" + returned);
    }
  }

  @Test
  void decimalsKeepTheirScaleAndImpossibleDatesBecomeText() throws IOException {
    try (RawClient client = prepared("?")) {
      String decimal = RUN_WITH_TYPE + "f600";
      assertThat(run(client, decimal + counted("-1.50"))).endsWith(counted("-1.50"));
      assertThat(run(client, decimal + counted("1E+3"))).endsWith(counted("1000"));
      assertThat(run(client, decimal + counted("1E-999999999")))
          .endsWith(counted("0." + "0".repeat(30)));
      assertThat(failure(client, EXECUTE, decimal + counted("1E+999999999"))).isEqualTo(1690);
      assertThat(failure(client, EXECUTE, decimal + counted("1,5"))).isEqualTo(1292);
      assertThat(run(client, RUN_WITH_TYPE + "0a00" + "04e707021d"))
          .endsWith(counted("2023-02-29"));
    }
  }

  @Test
  void typesAreRememberedBetweenRuns() throws IOException {
    try (RawClient client = prepared("?")) {
      assertThat(failure(client, EXECUTE, RUN + "0000" + "07")).isEqualTo(1210);
      assertThat(run(client, RUN + "0101" + "0100")).isEqualTo("0004");
      assertThat(run(client, RUN + "0000" + "07")).isEqualTo("0000" + "0700000000000000");
    }
  }

  @Test
  void everyShortenedCommandIsRefusedAndTheConnectionLives() throws IOException {
    String whole = RUN_WITH_TYPE + "0c00" + "0bb1070c1f173b3b3f420f00";
    try (RawClient client = prepared("?")) {
      for (int length = 0; length < whole.length(); length += 2) {
        assertThat(failure(client, EXECUTE, whole.substring(0, length))).isEqualTo(1835);
      }
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "fd00" + "feffffffffffffffff"))
          .isEqualTo(1835);
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "0c00" + "03e80702")).isEqualTo(1835);
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "4000" + "00")).isEqualTo(1210);
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "0500" + "000000000000f87f"))
          .isEqualTo(1367);
      assertThat(run(client, whole)).endsWith("3f420f00");
    }
  }

  @Test
  void randomArgumentsNeverCauseAnInternalError() throws IOException {
    Random random = new Random(1);
    try (RawClient client = prepared("?")) {
      for (int i = 0; i < 5000; i++) {
        byte[] value = new byte[16];
        random.nextBytes(value);
        value[0] = (byte) random.nextInt(14);
        String type = "%02x%02x".formatted((byte) random.nextInt(-12, 18), random.nextInt(256));
        client.commandInHex(EXECUTE, RUN_WITH_TYPE + type + HexFormat.of().formatHex(value));
        String reply = client.readHex();
        assertThat(reply).doesNotStartWith("ff5104");
        while (!reply.startsWith("f")) {
          reply = client.readHex();
        }
      }
    }
  }

  @Test
  void longDataIsJoinedAndServesOneRun() throws IOException {
    try (RawClient client = prepared("?")) {
      client.commandInHex(LONG_DATA, FIRST + "0000" + "c3");
      client.commandInHex(LONG_DATA, FIRST + "0000" + "a9");
      assertThat(run(client, RUN_WITH_TYPE + "fd00")).isEqualTo("000002c3a9");
      client.commandInHex(LONG_DATA, FIRST + "0000" + "61");
      client.commandInHex(RESET, FIRST);
      assertThat(client.readHex()).startsWith("00");
      assertThat(run(client, RUN + "0000" + "0162")).isEqualTo("00000162");
    }
  }

  @Test
  void badLongDataFailsTheNextRunOnly() throws IOException {
    restartWith(1, 1000, ListenerConfig.DEFAULT_LOGIN_TIMEOUT);
    try (RawClient client = prepared("?")) {
      client.commandInHex(LONG_DATA, "02000000" + "0000");
      client.commandInHex(LONG_DATA, "01");
      client.commandInHex(LONG_DATA, FIRST + "0100" + "61");
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "fd00")).isEqualTo(1210);
      for (int i = 0; i < 2; i++) {
        client.commandInHex(LONG_DATA, FIRST + "0000" + "61".repeat(501));
      }
      assertThat(failure(client, EXECUTE, RUN_WITH_TYPE + "fd00")).isEqualTo(1153);
      client.commandInHex(LONG_DATA, FIRST + "0000" + "61".repeat(900));
      assertThat(run(client, RUN_WITH_TYPE + "fd00")).endsWith("61".repeat(900));
    }
  }

  @Test
  void anIdEndsWithItsStatementOrItsSession() throws IOException {
    try (RawClient client = prepared("echo a")) {
      client.commandInHex(CLOSE, FIRST);
      client.commandInHex(CLOSE, "");
      assertThat(failure(client, EXECUTE, RUN)).isEqualTo(1243);
      prepare(client, "echo b");
      client.command(RESET_CONNECTION, "");
      assertThat(client.readHex()).startsWith("00");
      assertThat(backend.openStatements).hasValue(0);
      prepare(client, "echo c");
      assertThat(failure(client, RESET, "02000000")).isEqualTo(1243);
      assertThat(run(client, "03000000" + "00" + "01000000")).endsWith(counted("c"));
    }
  }

  @Test
  void placeholdersAreLimited() throws IOException {
    try (RawClient client = prepared("echo a")) {
      client.command(PREPARE, "?".repeat(1 << 16));
      assertThat(client.readErrorCode()).isEqualTo(1390);
      assertThat(failure(client, FETCH, FIRST + "01000000")).isEqualTo(1421);
    }
  }
}
