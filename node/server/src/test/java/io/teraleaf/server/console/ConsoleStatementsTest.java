package io.teraleaf.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements, their results and their sessions, as pages get them. */
class ConsoleStatementsTest {
  private static final String TEN =
      "(SELECT 0 n UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
          + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";

  /** A gigabyte, which no buffer holds. */
  private static final String ENDLESS =
      "SELECT REPEAT('x', 1000 + a.n) FROM d.t a, d.t b, d.t c, d.t e, d.t f, d.t g";

  @TempDir static Path folder;
  private static ConsoleServer server;
  private Caller root;

  @BeforeAll
  static void start() throws Exception {
    server = new ConsoleServer(folder);
    server
        .root()
        .run(
            "CREATE DATABASE d PARTITIONS 1; USE d; CREATE TABLE t AS SELECT n FROM "
                + TEN
                + " ten; CREATE TABLE w (id INT AUTO_INCREMENT PRIMARY KEY);"
                + " CREATE PROCEDURE p() BEGIN SELECT n FROM t; SELECT 2; SELECT * FROM gone; END");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void signIn() throws Exception {
    root = server.root();
  }

  @AfterEach
  void signOut() throws Exception {
    root.call("sign-out");
  }

  private void awaitProcesses(String condition, int count) throws Exception {
    root.awaitValue(
        "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id <> CONNECTION_ID() AND "
            + condition,
        Integer.toString(count));
  }

  @Test
  void onlyTheEditorsStatementsAreRanked() throws Exception {
    root.run("SELECT 1 AS ranked_page");
    root.run("SELECT 1 AS ranked_editor", "tab", "editor");
    assertThat(
            root.value(
                "SELECT GROUP_CONCAT(shape) FROM information_schema.STATEMENT_SHAPES"
                    + " WHERE shape LIKE '%ranked%'"))
        .isEqualTo("SELECT ? AS ranked_editor");
  }

  @Test
  void valuesAreExactText() throws Exception {
    Answer answer =
        root.run(
            "SELECT 18446744073709551615, -1.10, NULL, 'NULL', x'00ff', '<\"é😀\\n\\\\',"
                + " DATE '2030-01-31', JSON_ARRAY(1)");
    assertThat(answer.rows().getFirst())
        .containsExactly(
            "18446744073709551615",
            "-1.10",
            null,
            "NULL",
            "0x00FF",
            "<\"é😀\n\\",
            "2030-01-31",
            "[1]");
    assertThat(answer.last("columns").getJsonArray("columns"))
        .map(column -> ((JsonObject) column).getString("kind"))
        .containsExactly("number", "number", "text", "text", "binary", "text", "temporal", "json");
  }

  @Test
  void aScriptRunsUntilItsFirstFailure() throws Exception {
    String sql = "USE d; BEGIN;\n INSERT INTO w VALUES (), (); SELECT 1/0; SELEC 1; COMMIT";
    Answer answer = root.query(sql, "tab", "a");
    assertThat(answer.all("statement"))
        .map(line -> sql.substring(line.getInteger("start"), line.getInteger("end")))
        .containsExactly("USE d", "BEGIN", "INSERT INTO w VALUES (), ()", "SELECT 1/0", "SELEC 1");
    assertThat(answer.all("done").get(2).getInteger("affectedRows")).isEqualTo(2);
    assertThat(answer.last("done").getJsonArray("warnings").encode()).contains("Division by 0");
    assertThat(answer.last("error").getJsonObject("position").getMap())
        .containsEntry("offset", sql.indexOf("SELEC 1"));
    assertThat(answer.last("end").getMap())
        .containsEntry("database", "d")
        .containsEntry("inTransaction", true);
    assertThat(root.value("SELECT COUNT(*) FROM w", "tab", "a")).isEqualTo("2");
    assertThat(root.value("SELECT COUNT(*) FROM w", "database", "d")).isEqualTo("0");
    root.call("close", "tab", "a");
    assertThat(root.value("SELECT COUNT(*) FROM d.w", "tab", "a")).isEqualTo("0");
  }

  @Test
  void eachResultOfACallStands() throws Exception {
    Answer answer = root.query("CALL d.p()", "maxRows", 3);
    assertThat(String.join(" ", answer.types()))
        .isEqualTo("statement columns rows done columns rows done error end");
    assertThat(answer.all("done"))
        .map(done -> done.getBoolean("truncated"))
        .containsExactly(true, false);
    assertThat(answer.last("error").containsKey("position")).isFalse();
  }

  /** Brackets mark the place. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT '😀' FROM [FROM]",
        "SELECT 1 +[]",
        "SELECT [']open",
        "INSERT INTO w VALUES (1), (2 [3])",
        "SELECT 'x', n AS x, [x] FROM t",
        "SELECT id FROM w WHERE 1 IN (SELECT n FROM t) AND [n] = 1",
        "SELECT [t.`x`] FROM t",
        "SELECT [n] FROM t a, t b",
        "SELECT 1 gone FROM t JOIN [gone]",
        "SELECT * FROM [d.gone]",
        "SELECT n, [n](1) FROM t",
        "SELECT [ABS](1, 2)",
        "USE [gone]",
        "CALL [gone]()"
      })
  void anErrorHasItsPlace(String marked) throws Exception {
    String before = "SELECT 1; ";
    String sql = before + marked.replaceAll("[\\[\\]]", "");
    JsonObject error = root.query(sql, "database", "d").last("error");
    assertThat(error.getJsonObject("position")).as(error.encode()).isNotNull();
    assertThat(error.getJsonObject("position").getMap())
        .containsEntry("offset", before.length() + marked.indexOf('['))
        .containsEntry("length", marked.indexOf(']') - marked.indexOf('[') - 1);
  }

  @Test
  void aSyntaxErrorInAnotherTextHasNoPlace() throws Exception {
    assertThat(root.query("PREPARE s FROM 'SELECT FROM'").last("error").getMap())
        .containsEntry("code", 1064)
        .doesNotContainKey("position");
  }

  @Test
  void rowsBeyondTheLimitAreLeftOutAndThatIsTold() throws Exception {
    Answer all = root.run("SELECT n FROM d.t", "maxRows", 10);
    assertThat(all.rows()).hasSize(10);
    assertThat(all.last("done").getBoolean("truncated")).isFalse();
    Answer cut = root.run(ENDLESS, "maxRows", 200);
    assertThat(cut.rows()).hasSize(200);
    assertThat(cut.last("done").getMap())
        .containsEntry("rowCount", 200)
        .containsEntry("truncated", true);
  }

  @Test
  void anAnswerEndsAtItsLimitOfBytes() throws Exception {
    try (InputStream body = root.begin(ENDLESS)) {
      body.skipNBytes(Limits.RESULT_BYTES);
      assertThat(new String(body.readAllBytes(), UTF_8))
          .hasSizeLessThan(4000)
          .contains("\"truncated\":true");
    }
  }

  @Test
  void aProfileCoversTheRowsThatAreLeftOut() throws Exception {
    root.run("PROFILE SELECT a.n FROM d.t a, d.t b, d.t c, d.t e, d.t f", "tab", "a", "maxRows", 1);
    assertThat(root.value("SHOW PROFILE JSON", "tab", "a")).contains("100000");
  }

  @Test
  void theRowsThatAreLeftOutHaveTheirEffects() throws Exception {
    String sql =
        "SELECT LAST_INSERT_ID(ROW_NUMBER() OVER ()) FROM d.t a, d.t b, d.t c, d.t e, d.t f";
    root.run(sql, "tab", "a", "maxRows", 1);
    assertThat(root.value("SELECT LAST_INSERT_ID()", "tab", "a")).isEqualTo("100000");
  }

  @Test
  void aDownloadHasAllRowsAndRepeatsNoWrite() throws Exception {
    assertThat(root.run("SELECT n FROM d.t", "download", true, "maxRows", 1).rows()).hasSize(10);
    for (String sql :
        List.of(
            "INSERT INTO w VALUES ()",
            "PROFILE INSERT INTO w VALUES ()",
            "SELECT 1; INSERT INTO w VALUES ()",
            "SELECT @a := 1",
            "SELECT n FROM t WHERE n < (SELECT GET_LOCK('a', 0))",
            "SELECT RELEASE_LOCK('a')",
            "SELECT RELEASE_ALL_LOCKS()",
            "SELECT LAST_INSERT_ID(n) FROM t",
            "SELECT n FROM t FOR UPDATE",
            "CALL p()")) {
      assertThat(root.query(sql, "download", true, "database", "d").types())
          .as(sql)
          .contains("error")
          .doesNotContain("done");
    }
    assertThat(root.value("SELECT COUNT(*) FROM d.w")).isEqualTo("0");
  }

  @Test
  void localFilesAreRefused() throws Exception {
    assertThat(
            root.query("LOAD DATA LOCAL INFILE 'a' INTO TABLE d.w")
                .last("error")
                .getString("message"))
        .contains("from a MySQL client");
  }

  @Test
  void cancellingStopsTheScriptAndKeepsTheSession() throws Exception {
    InputStream running = root.begin("SET @kept = 1; DO SLEEP(600); SET @kept = 2", "tab", "a");
    awaitProcesses("info LIKE 'DO SLEEP%'", 1);
    assertThat(root.call("query", "sql", "SELECT 1", "tab", "a").statusCode()).isEqualTo(409);
    root.call("cancel", "tab", "a");
    assertThat(Answer.read(running).errorCode()).isEqualTo(1317);
    root.call("cancel", "tab", "a");
    assertThat(root.value("SELECT @kept", "tab", "a")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DO SLEEP(600)", ENDLESS})
  void aStatementStopsWhenItsBrowserGoes(String sql) throws Exception {
    try (var _ = root.begin(sql, "download", sql.equals(ENDLESS))) {
      awaitProcesses("info IS NOT NULL", 1);
    }
    awaitProcesses("TRUE", 0);
  }

  @Test
  void aBrowserThatDoesNotReadHoldsItsQueryBackUntilTheWriteTimeout() throws Exception {
    root.run("SET net_write_timeout = 1", "tab", "a");
    try (InputStream unread = root.begin(ENDLESS, "download", true, "tab", "a")) {
      unread.skipNBytes(1000);
      awaitProcesses("info IS NOT NULL", 0);
      assertThatThrownBy(() -> unread.skipNBytes(Limits.RESULT_BYTES))
          .isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theRestOfALostTransactionDoesNotRun(boolean killed) throws Exception {
    long id = root.run("BEGIN; INSERT INTO d.w VALUES ()", "tab", "a").connectionId();
    if (killed) {
      root.run("KILL " + id);
    } else {
      server.console().skip(Duration.ofMinutes(61));
    }
    Answer refused = root.query("INSERT INTO d.w VALUES ()", "tab", "a", "connectionId", id);
    assertThat(refused.errorCode()).isEqualTo(4031);
    assertThat(
            root.value(
                "SELECT COUNT(*) FROM d.w", "tab", "a", "connectionId", refused.connectionId()))
        .isEqualTo("0");
  }

  @Test
  void aTabBeyondTheLimitReplacesOneThatHasNothingToLose() throws Exception {
    root.run("DO 0", "tab", "idle");
    for (int i = 0; i < Limits.TABS_OF_SIGN_IN; i++) {
      root.run("BEGIN", "tab", "t" + i);
    }
    assertThat(root.call("query", "sql", "DO 0", "tab", "idle").statusCode()).isEqualTo(429);
    awaitProcesses("TRUE", Limits.TABS_OF_SIGN_IN);
  }

  @Test
  void signingOutStopsAllThatRuns() throws Exception {
    List<InputStream> running = new ArrayList<>();
    for (int i = 0; i < Limits.SIDE_SESSIONS_OF_SIGN_IN; i++) {
      running.add(root.begin("DO SLEEP(600); DO 0"));
    }
    assertThat(root.call("query", "sql", "DO 0").statusCode()).isEqualTo(429);
    root.call("sign-out");
    for (InputStream body : running) {
      assertThat(Answer.read(body).errorCode()).isEqualTo(1317);
    }
  }
}
