package io.teraleaf.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.TestCluster;
import io.teraleaf.server.account.TestCertificate;
import io.teraleaf.server.config.ClientTlsFiles;
import io.teraleaf.server.node.Node;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may reach the console, and for how long. */
class ConsoleAccessTest {
  @TempDir static Path folder;
  private static ConsoleServer server;

  @BeforeAll
  static void start() {
    server = new ConsoleServer(folder);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void filesHaveTypesTagsAndAPolicy() throws Exception {
    HttpResponse<String> page = server.caller().get("/");
    assertThat(page.body()).containsIgnoringCase("<!doctype html>");
    assertThat(page.headers().firstValue("Content-Type")).hasValue("text/html; charset=utf-8");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    HttpResponse<String> script = server.caller().get("/console/shared/api.js");
    assertThat(script.headers().firstValue("Content-Type").orElseThrow()).contains("javascript");
    String tag = script.headers().firstValue("ETag").orElseThrow();
    assertThat(server.caller().get("/console/shared/api.js", "If-None-Match", tag).statusCode())
        .isEqualTo(304);
    assertThat(server.caller().get("/", "If-None-Match", tag).statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/application.properties",
        "/console/../application.properties",
        "/console/../console/index.html",
        "/console/%2e%2e/console/index.html",
        "/console/shared/..%2findex.html",
        "/console/shared\\..\\index.html",
        "/console//index.html",
        "/console/shared",
        "/console/missing.js"
      })
  void noPathLeadsElsewhere(String path) throws Exception {
    assertThat(server.raw("GET " + path, "Host: localhost")).startsWith("HTTP/1.1 404");
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:1, 200",
    "[::1]:1, 200",
    "LocalHost., 200",
    "aggregator, 200",
    "a.b.teraleaf.test:1, 200",
    "notteraleaf.test, 403",
    "localhost.other.test, 403",
    "127.0.0.1.other.test, 403"
  })
  void onlyKnownHostNamesAreAnswered(String host, int status) throws Exception {
    String answer = server.raw("GET /", "Host: " + host);
    assertThat(answer).startsWith("HTTP/1.1 " + status);
    assertThat(answer.contains("--console-hosts")).isEqualTo(status == 403);
  }

  @ParameterizedTest
  @CsvSource({
    "Origin, http://other.test",
    "Origin, http://127.0.0.1:1",
    "Origin, null",
    "Sec-Fetch-Site, cross-site",
    "Sec-Fetch-Site, same-site"
  })
  void otherSitesAreRefusedEvenWithBothSecrets(String header, String value) throws Exception {
    Caller root = server.root();
    for (String call : List.of("session", "sign-in")) {
      HttpResponse<String> answer = root.send(root.request(call, "{}").setHeader(header, value));
      assertThat(answer.statusCode()).isEqualTo(403);
      assertThat(answer.body()).contains("other sites");
    }
    assertThat(root.get("/console/shared/api.js", header, value).statusCode()).isEqualTo(403);
    assertThat(root.get("/", header, value, "Sec-Fetch-Dest", "document").statusCode())
        .isEqualTo(200);
  }

  @Test
  void aCallNeedsPostTheCookieAndTheToken() throws Exception {
    Caller root = server.caller();
    assertThat(
            root.signIn("root", TestCluster.ROOT_PASSWORD)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow())
        .startsWith("teraleaf-" + server.port() + "=")
        .containsIgnoringCase("HttpOnly")
        .contains("SameSite=Strict");
    assertThat(root.call("session").body())
        .contains("\"user\":\"root\"")
        .doesNotContain(root.token);
    assertThat(root.get("/api/session").statusCode()).isEqualTo(405);
    assertThat(server.raw("POST /api/sign-in", "Host: localhost")).startsWith("HTTP/1.1 403");
    Caller half = server.caller();
    half.cookie = root.cookie;
    assertThat(half.isSignedIn()).isFalse();
    half = server.caller();
    half.token = root.token;
    assertThat(half.isSignedIn()).isFalse();
    assertThat(root.isSignedIn()).isTrue();
    root.call("sign-out");
    assertThat(root.isSignedIn()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                                | JSON object
          {"sql":                           | not valid JSON
          {}{}                              | one JSON object
          {}                                | must be a string
          {"sql":["a"]}                     | must be a string
          {"sql":"a","tab":"a b"}           | letters, digits
          {"sql":"a","maxRows":1000001}     | from 0 to 1000000
          {"sql":"a","download":"yes"}      | must be a boolean
          """)
  void aBadCallIsToldItsFault(String body, String fault) throws Exception {
    Caller root = server.root();
    HttpResponse<String> answer = root.send(root.request("query", body));
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains(fault);
  }

  @Test
  void requestsHaveALimit() throws Exception {
    Caller root = server.root();
    assertThat(root.signIn("root", "x".repeat(Limits.SIGN_IN_BYTES)).statusCode()).isEqualTo(413);
    assertThat(root.call("query", "sql", " ".repeat(Limits.REQUEST_BYTES)).statusCode())
        .isEqualTo(413);
    assertThat(root.value("SELECT 1" + " ".repeat(2 * Limits.SIGN_IN_BYTES))).isEqualTo("1");
  }

  @Test
  void signingInFollowsTheAccount() throws Exception {
    server
        .root()
        .run(
            "CREATE USER far@'10.%' IDENTIFIED BY 'p'; CREATE USER safe IDENTIFIED BY 'p' REQUIRE SSL;"
                + " CREATE USER shut IDENTIFIED BY 'p' ACCOUNT LOCK");
    double failed = failedLogins();
    for (String user : List.of("far", "safe", "nobody", "root")) {
      HttpResponse<String> answer = server.caller().signIn(user, "p");
      assertThat(answer.statusCode()).isEqualTo(401);
      assertThat(answer.body()).contains("1045");
    }
    assertThat(server.caller().signIn("shut", "p").body()).contains("Account is locked");
    assertThat(failedLogins()).isEqualTo(failed + 4);
  }

  private static double failedLogins() {
    return server.cluster.aggregator().metrics().getSampleValue("teraleaf_logins_failed_total");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP USER u",
        "DROP USER u; CREATE USER u IDENTIFIED BY 'p'",
        "ALTER USER u IDENTIFIED BY 'q'",
        "ALTER USER u ACCOUNT LOCK",
        "ALTER USER u REQUIRE SSL"
      })
  void aChangeThatWouldKeepAnAccountOutEndsItsSignIn(String change) throws Exception {
    Caller root = server.root();
    root.run("DROP USER IF EXISTS u; CREATE USER u IDENTIFIED BY 'p'");
    Caller user = server.caller().signedIn("u", "p");
    long id = user.run("BEGIN", "tab", "a").connectionId();
    root.run(change);
    assertThat(user.isSignedIn()).isFalse();
    root.awaitValue("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id = " + id, "0");
  }

  @Test
  void aUserHasExactlyItsGrantsOfTheMoment() throws Exception {
    Caller root = server.root();
    root.run("CREATE DATABASE d PARTITIONS 1; CREATE VIEW d.v AS SELECT 7; CREATE USER reader");
    Caller reader = server.caller().signedIn("reader", "");
    assertThat(reader.query("SELECT * FROM d.v", "tab", "a").errorCode()).isEqualTo(1142);
    assertThat(reader.query("SELECT 1", "database", "d").errorCode()).isEqualTo(1044);
    root.run("GRANT SELECT ON d.* TO reader");
    assertThat(reader.value("SELECT * FROM d.v", "tab", "a")).isEqualTo("7");
    root.run("SET @mine = 1", "tab", "a");
    assertThat(reader.value("SELECT @mine IS NULL", "tab", "a")).isEqualTo("1");
  }

  @Test
  void oneAccountCannotTakeAllSessions() throws Exception {
    server.root().run("CREATE USER greedy");
    for (int taken = 0; taken < Limits.SESSIONS_OF_ACCOUNT; taken += Limits.TABS_OF_SIGN_IN) {
      Caller greedy = server.caller().signedIn("greedy", "");
      for (int tab = 0; tab < Limits.TABS_OF_SIGN_IN; tab++) {
        greedy.run("BEGIN", "tab", "t" + tab);
      }
    }
    Caller late = server.caller().signedIn("greedy", "");
    assertThat(late.call("query", "sql", "DO 0").statusCode()).isEqualTo(429);
    server.root().run("DROP USER greedy");
  }

  @Test
  void aSignInExpiresUnlessItIsUsed() throws Exception {
    Caller idle = server.root();
    Caller busy = server.root();
    for (int i = 0; i < 2; i++) {
      server.console().skip(Limits.SIGN_IN_IDLE.minusMinutes(1));
      assertThat(busy.isSignedIn()).isTrue();
    }
    assertThat(idle.isSignedIn()).isFalse();
  }

  @Test
  void anAccountsSignInBeyondItsLimitEndsTheOneUsedLongestAgo() throws Exception {
    Caller first = server.root();
    Caller second = server.root();
    for (int i = 1; i < Limits.SIGN_INS_OF_ACCOUNT; i++) {
      server.root();
    }
    assertThat(first.isSignedIn()).isFalse();
    assertThat(second.isSignedIn()).isTrue();
  }

  @Test
  void withTlsTheConsoleMovesToItsOwnPortAndFollowsTheCertificate() throws Exception {
    TestCertificate first = TestCertificate.valid(Duration.ofDays(1));
    TestCertificate second = TestCertificate.valid(Duration.ofDays(2));
    ClientTlsFiles files = new ClientTlsFiles(folder.resolve("crt"), folder.resolve("key"), false);
    first.writeTo(files.certificate(), files.key());
    server.cluster.useClientTls(files);
    server.root().run("CREATE USER secure REQUIRE SSL");
    Node node = server.cluster.start("with-tls", Role.AGGREGATOR);
    String origin = "https://127.0.0.1:" + node.console().flatMap(Console::tlsPort).orElseThrow();

    Caller plain = server.caller(server.listenFor(node));
    assertThat(plain.get("/").headers().firstValue("Location")).hasValue(origin + "/");
    assertThat(plain.signIn("root", TestCluster.ROOT_PASSWORD).statusCode()).isEqualTo(403);
    try (HttpClient client = trusting(first)) {
      Caller secure = new Caller(client, origin);
      assertThat(secure.get("/").statusCode()).isEqualTo(200);
      assertThat(secure.signIn("secure", "").headers().firstValue("Set-Cookie").orElseThrow())
          .contains("; Secure");
      assertThat(secure.query("SHOW STATUS LIKE 'Ssl_version'").rows().toString())
          .contains("TLSv1");
      stopsOnceItsTransactionsHaveEnded(node, secure);
    }

    second.writeTo(files.certificate(), files.key());
    try (HttpClient client = trusting(second)) {
      long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
      while (!answers(new Caller(client, origin))) {
        assertThat(deadline - System.nanoTime()).isPositive();
        Thread.sleep(100);
      }
    }
  }

  private static void stopsOnceItsTransactionsHaveEnded(Node node, Caller caller) throws Exception {
    caller.run("BEGIN", "tab", "a");
    node.console().orElseThrow().dismiss();
    assertThat(caller.call("query", "sql", "DO 0").body()).contains("shutdown in progress");
    caller.run("COMMIT", "tab", "a");
    assertThat(caller.call("query", "sql", "DO 0", "tab", "a").statusCode()).isEqualTo(503);
  }

  private static boolean answers(Caller caller) throws Exception {
    try {
      return caller.get("/").statusCode() == 200;
    } catch (IOException _) {
      return false;
    }
  }

  private static HttpClient trusting(TestCertificate only) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry(
        "node", new JcaX509CertificateConverter().getCertificate(only.certificate()));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }
}
