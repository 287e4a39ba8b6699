package io.teraleaf.e2e.browser;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * An aggregator with two leaves and the {@link Shop}, and one browser. Each test starts signed in,
 * and fails if a page logs an error or asks another origin for anything.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleFixture {
  static final String ADMIN = "admin";
  static final String PASSWORD = "correct horse";

  /** The browser logs these, though they are how a page learns that nobody is signed in. */
  private static final String NOT_SIGNED_IN = "\\S+/api/\\S+ - Failed to load resource: .* 401 .*";

  private final List<AutoCloseable> started = new ArrayList<>();
  Deployment deployment;
  Connection connection;
  String origin;
  Chromium browser;
  ConsoleTab tab;
  Screenshots screenshots;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    Tool.CHROMIUM.require();
    Tool.CHROMEDRIVER.require();
    deployment = keep(Deployment.start(Deployment.Shape.TWO_LEAVES, folder, node -> node));
    connection = keep(deployment.connect());
    Shop.create(connection);
    Sql.execute(
        connection,
        "CREATE USER " + ADMIN + " IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT ALL ON *.* TO " + ADMIN,
        "SET workload_tracking = OFF");
    origin = "http://" + NodeCommand.LOOPBACK + ":" + deployment.node(0).port("http") + "/";
    browser = keep(Chromium.start(folder));
    tab = new ConsoleTab(browser, origin);
    screenshots = new Screenshots(browser, tab);
  }

  private <T extends AutoCloseable> T keep(T resource) {
    started.add(resource);
    return resource;
  }

  @AfterAll
  void stop() throws Exception {
    for (AutoCloseable resource : started.reversed()) {
      resource.close();
    }
  }

  @BeforeEach
  void signIn() {
    tab.signInAs(ADMIN, PASSWORD);
  }

  @AfterEach
  void nothingFailedOrLeftTheOrigin() throws IOException {
    assertThat(browser.takeErrors()).allMatch(error -> error.matches(NOT_SIGNED_IN));
    assertThat(browser.takeRequests()).allMatch(address -> address.startsWith(origin));
  }
}
