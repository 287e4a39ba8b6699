package io.teraleaf.e2e.browser;

import static io.teraleaf.e2e.browser.ConsoleTab.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.Companies;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A user's way through every page. The order matters, since the last test costs a leaf. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT extends ConsoleFixture {
  private static final String CELLS = "[role=gridcell]";
  private static final String RESULTS = "[aria-label=Results]";
  private static final String STATEMENTS = "[aria-label='Running statements']";
  private static final String ENDLESS = "SELECT COUNT(*) FROM shop.orders WHERE SLEEP(600) = id";

  /** Markup, and each kind of quote that SQL has. */
  private static final String HOSTILE = "<img src=x onerror=alert(1)>'\"`";

  @Test
  @Order(1)
  void refusesAWrongPassword() throws IOException {
    tab.signOut();
    tab.offer(ADMIN, "wrong horse");
    tab.see("[role=alert]", "Access denied");
    assertThat(tab.texts("nav")).isEmpty();
    screenshots.take("sign-in");

    tab.offer(ADMIN, PASSWORD);
    tab.see(".account", ADMIN);
  }

  /** This also shows that the check after each test has something to go by. */
  @Test
  @Order(2)
  void runsNoInlineScript() throws IOException {
    browser
        .driver()
        .executeScript(
            "document.head.append(Object.assign(document.createElement('script'),"
                + " {text: 'window.planted = true'}))");

    patiently()
        .untilAsserted(
            () -> assertThat(browser.takeErrors()).anyMatch(e -> e.contains("Security Policy")));
    assertThat(tab.isTrue("'planted' in window")).isFalse();
    tab.submit("Run", "SELECT 6 * 7");
    tab.see(CELLS, cells -> cells.containsExactly("42"));
    assertThat(browser.takeRequests())
        .contains(origin + "api/query")
        .allMatch(address -> address.startsWith(origin));
  }

  @Test
  @Order(3)
  void runsAndProfilesASelectiveJoin() throws Exception {
    String join =
        """
        SELECT o.placed, l.item, l.amount
        FROM orders o
        JOIN order_lines l ON l.order_id = o.id
        WHERE o.customer = 42
        """;
    if (Screenshots.areWanted()) {
      // The first runs would picture the loading of classes.
      for (int run = 0; run < 1000; run++) {
        Sql.execute(connection, "PROFILE " + join);
      }
    }

    tab.submit("Run", "USE shop;\n" + join + "ORDER BY l.id");
    tab.see(RESULTS + " [role=status]", "12 rows");
    tab.see(
        CELLS,
        shown -> shown.startsWith("2024-01-01", "item 6", "6.50", "2024-01-01", "item 7", "8.50"));
    screenshots.take("query");
    tab.press(RESULTS + " button", "Chart");
    patiently()
        .until(() ->
            tab.isTrue(
                "Chart.getChart(document.querySelector('canvas')).data.labels.length === 12"));
    screenshots.take("chart");

    tab.submit("Profile", join);
    tab.press("[data-operator=HashJoin]", "");
    tab.see("[data-details]", "HashJoin", "bloom", "join index", "The join switched to seeks");
    screenshots.take("profile");

    tab.submit("Profile", "SELECT COUNT(*) FROM orders o JOIN order_lines l ON l.order_id = o.id");
    tab.press("[data-operator=HashJoin]", "");
    tab.see("[data-details]", "The join did not switch to seeks");
  }

  @Test
  @Order(4)
  void showsAnErrorAtItsPosition() throws IOException {
    tab.submit("Run", "SELECT '😀';\nSELECT '😀', id FROM shop.orders WHERE id = = 1");
    tab.see("[role=alert]", "Error 1064", "Line 2, column 45");
    tab.see(".editor-error", marks -> marks.hasSize(1));
    screenshots.take("error");

    tab.press("[role=alert] button", "Line 2");
    patiently().untilAsserted(() -> assertThat(tab.editor("getSelectedText()")).isEqualTo("="));

    tab.submit("Profile", "SHOW TABLES");
    tab.see("[role=alert]", "Only a query");
  }

  @Test
  @Order(5)
  void cancelsAStatementAndKeepsItsSession() {
    tab.submit("Run", "SET @kept = 'still here'; " + ENDLESS);
    awaitEndlessStatements(1);
    tab.press("[aria-label=Editor] button", "Cancel");
    tab.see(RESULTS, "Error 1317");
    awaitEndlessStatements(0);

    tab.submit("Run", "SELECT @kept");
    tab.see(CELLS, cells -> cells.containsExactly("still here"));
  }

  @Test
  @Order(6)
  void downloadsNoFormula() throws IOException {
    tab.submit(
        "Run", "SELECT '=1+1' AS `@sum`, '-2+3' AS a, '\\t=x' AS b, -5 AS c, 'x \"y\", z' AS d");
    tab.see(CELLS, "=1+1");
    tab.press(RESULTS + " button", "CSV");

    patiently()
        .untilAsserted(() ->
            assertThat(browser.downloads())
                .singleElement(InstanceOfAssertFactories.PATH)
                .content(UTF_8)
                .isEqualTo(
"""
\ufeff"'@sum","a","b","c","d"\r
"'=1+1","'-2+3","\t'=x",-5,"x ""y"", z"\r
"""));
  }

  @Test
  @Order(7)
  void completesAColumnAndDrawsOnlyTheRowsInView() {
    tab.submit("Run", "SELECT l.id FROM shop.order_lines l ORDER BY l.id");
    tab.see(RESULTS + " [role=status]", "60,000 rows ·");
    browser.driver().findElement(By.cssSelector("[role=grid]")).sendKeys(Keys.CONTROL, Keys.END);
    tab.see(CELLS, cells -> cells.endsWith("59999").hasSizeLessThan(100));

    tab.editor("focus()");
    browser.insertText(", l.");
    tab.editor("execCommand('startAutocomplete')");
    tab.see(".ace_autocomplete", "amount", "order_id");
    tab.editor("completer.detach()");
  }

  @Test
  @Order(8)
  void keepsTheTextButSavesNoPasswordWhenTheSessionEnds() {
    String sql = "ALTER USER nobody IDENTIFIED BY 'unsaved'";
    tab.submit("Run", sql);
    tab.see("[role=alert]", "nobody");
    tab.see("[data-run]", "Run");
    assertThat(tab.isTrue("JSON.stringify(localStorage).includes('unsaved')")).isFalse();

    // In one step, or a listing could notice first and take the button away.
    browser
        .driver()
        .executeScript(
            "localStorage['teraleaf.token'] = JSON.stringify('expired');"
                + " document.querySelector('[data-run]').click()");
    tab.offer(ADMIN, PASSWORD);
    patiently().untilAsserted(() -> assertThat(tab.editor("getValue()")).isEqualTo(sql));
  }

  @Test
  @Order(9)
  void offersSamplesThatFitTheDemosTables() {
    tab.submit(
        "Run",
        "CREATE DATABASE demo PARTITIONS 1; USE demo; CREATE TABLE trade (%s); CREATE TABLE company (%s)"
            .formatted(Trades.COLUMNS, Companies.COLUMNS));
    tab.press("aside button", "Samples");
    tab.see("aside .samples strong", titles -> titles.hasSize(5));
    tab.editor("setValue('')");
    tab.texts("aside .samples strong").forEach(title -> tab.press("aside .samples button", title));
    tab.submit("Run", tab.editor("getValue()") + "DROP DATABASE demo; SELECT 'all ran'");

    tab.see(CELLS, "all ran");
    tab.press("aside button", "Schema");
  }

  @Test
  @Order(10)
  void killsAnotherClientsStatement() throws Exception {
    try (Connection victim = deployment.connect()) {
      FutureTask<String> statement = new FutureTask<>(() -> Sql.value(victim, ENDLESS));
      Thread.startVirtualThread(statement);
      try {
        tab.open("Cluster");
        tab.see(
            STATEMENTS + " tbody tr",
            rows -> rows.singleElement().asString().contains(ENDLESS, "root"));
        screenshots.take("cluster");
        tab.press(STATEMENTS + " button", "Kill");
        tab.press("dialog button", "Kill statement");
        awaitEndlessStatements(0);

        assertThatThrownBy(statement::get).hasMessageContaining("interrupted");
        assertThat(Sql.value(victim, "SELECT 1")).isEqualTo("1");
      } finally {
        victim.abort(Runnable::run);
      }
    }
  }

  @Test
  @Order(11)
  void showsHowATableIsStoredAndWhatItsPartialIndexCovers() throws Exception {
    // A follower that got its segment only after the change would index it for the new condition.
    String sizes =
        "SELECT bytes FROM information_schema.INDEX_COVERAGE WHERE index_name = 'by_item'";
    patiently().until(() -> Sql.rows(connection, sizes), rows -> rows.get(0).equals(rows.get(1)));
    Sql.execute(connection, "ALTER INDEX by_item WHERE id < 50000 DEFERRED");

    tab.open("Storage");
    tab.see("tbody tr", "shop.order_lines", "60,000");
    tab.see("[data-index=by_item] [role=img]", "15,000 covered, 35,000 pending, 10,000 outside");
    screenshots.take("storage");

    tab.press("tbody a", "order_lines");
    tab.see("[aria-label=Columns] tr", "item", "dictionary");
    screenshots.take("table");
  }

  @Test
  @Order(12)
  void ranksShapesAndLogsSlowStatements() throws Exception {
    tab.open("Workload");
    tab.see("[aria-label='Statement shapes']", shapes -> shapes.hasSize(1));
    screenshots.take("workload");
    try (Connection client = deployment.connect("shop")) {
      Sql.execute(client, "SET long_query_time = 0.1");
      Sql.execute(connection, "FLUSH WORKLOAD");
      Sql.execute(client, "DO 1", "DO 2", "DO 3", "SELECT SLEEP(0.2)");
    }
    List<List<String>> ranking =
        Sql.rows(
            connection,
            "SELECT shape, calls FROM information_schema.STATEMENT_SHAPES ORDER BY total_ms DESC");
    assertThat(ranking).contains(List.of("DO ?", "3"), List.of("SELECT SLEEP(?)", "1"));

    tab.open("Query");
    tab.open("Workload");
    tab.see(
        "[aria-label='Statement shapes'] td:is(:nth-child(1), :nth-child(3))",
        cells ->
            cells.zipSatisfy(
                ranking.stream().flatMap(List::stream).toList(),
                (shown, listed) -> assertThat(shown).startsWith(listed)));
    tab.press("main button", "Slow statements");
    tab.see("[aria-label='Slow statements'] tr", "SELECT SLEEP(0.2)");
    screenshots.take("slow");
  }

  @Test
  @Order(13)
  void showsNamesAndValuesAsText() throws Exception {
    String name = "`" + HOSTILE.replace("`", "``") + "`";
    String query = "SELECT @ FROM @.@ WHERE @ <> ''".replace("@", name);
    for (String statement :
        List.of(
            "CREATE DATABASE @ PARTITIONS 1",
            "CREATE TABLE @.@ (@ VARCHAR(50), KEY @ (@) WHERE @ > '<')",
            "INSERT INTO @.@ VALUES (" + Sql.quote(HOSTILE) + ")",
            "OPTIMIZE TABLE @.@ FLUSH")) {
      Sql.execute(connection, statement.replace("@", name));
    }

    tab.submit("Run", "USE " + name + "; SET long_query_time = 0; " + query);
    seeHostileText(CELLS, "[role=columnheader]", "[aria-label=Database]");
    tab.press("button", "Refresh");
    tab.press(".tree li li button", HOSTILE);
    seeHostileText(".tree li li li");
    tab.submit("Run", "SELECT " + name + " FROM shop.orders");
    seeHostileText("[role=alert]");
    tab.submit("Profile", query);
    seeHostileText("[data-operator]");
    tab.open("Cluster");
    tab.press("main button", "All connections");
    seeHostileText(STATEMENTS);
    tab.open("Storage");
    seeHostileText("[data-index]");
    tab.press("tbody a", HOSTILE);
    seeHostileText("h1", "[aria-label=Columns]", "[data-index]");
    tab.open("Workload");
    seeHostileText("[aria-label='Statement shapes']");
    tab.press("main button", "Slow statements");
    seeHostileText("[aria-label='Slow statements']");

    tab.open("Query");
    tab.press("aside button", "History");
    tab.see("aside li", "<img src=x");
    Sql.execute(connection, "DROP DATABASE " + name);
  }

  @Test
  @Order(14)
  void givesAUserOnlyTheirGrants() throws Exception {
    Sql.execute(
        connection,
        "CREATE USER clerk IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT SELECT ON shop.orders TO clerk");
    tab.signInAs("clerk", PASSWORD);

    tab.submit("Run", "USE shop; SELECT COUNT(*) FROM orders");
    tab.see(CELLS, cells -> cells.containsExactly("20000"));
    tab.see(".tree li li", tables -> tables.containsExactly("orders"));
    tab.submit("Run", "SELECT * FROM order_lines");
    tab.see("[role=alert]", "Error 1142");
    tab.open("Storage");
    tab.see("tbody a", tables -> tables.containsExactly("shop.orders"));
    tab.open("Workload");
    tab.see(
        "[aria-label='Statement shapes'] tbody tr",
        rows -> rows.isNotEmpty().allMatch(row -> row.contains("clerk")));
    tab.open("Cluster");
    tab.see("main [role=status]", "Access denied", "PROCESS");
    assertThat(tab.texts("[data-leaf]")).isEmpty();
    screenshots.take("restricted");
  }

  @Test
  @Order(15)
  void seesAStoppedLeafGoDown() throws IOException {
    Member leaf = deployment.cluster().leaves().getLast();
    tab.open("Cluster");
    tab.see("[data-leaf][data-state=online]", leaves -> leaves.hasSize(2));

    leaf.kill();

    tab.see("[data-leaf][data-state=offline]", leaf.address(), "offline");
    tab.see("main", "Leaves online 1 of 2");
    screenshots.take("leaf-down");
  }

  private void seeHostileText(String... selectors) {
    for (String selector : selectors) {
      tab.see(selector, HOSTILE);
    }
    assertThat(tab.isTrue("document.querySelector('[onerror]') === null")).isTrue();
  }

  private void awaitEndlessStatements(int count) {
    String query =
        "SELECT COUNT(*) FROM information_schema.PROCESSLIST"
            + " WHERE info LIKE '%SLEEP(600)%' AND id <> CONNECTION_ID()";
    patiently().untilAsserted(() -> assertThat(Sql.value(connection, query)).isEqualTo("" + count));
  }
}
