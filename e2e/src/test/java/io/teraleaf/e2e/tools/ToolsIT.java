package io.teraleaf.e2e.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.ReferenceServer;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.NodeProcess;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers and frameworks with their default settings, on one node and beside MySQL. */
class ToolsIT {
  private static final String SHOP = "tools_shop";

  /** The tables of MySQL's information_schema that are here too. */
  private static final String SYSTEM_TABLES =
      """
      CHARACTER_SETS CHECK_CONSTRAINTS COLLATIONS COLLATION_CHARACTER_SET_APPLICABILITY COLUMNS
      COLUMN_PRIVILEGES COLUMN_STATISTICS ENGINES EVENTS FILES KEYWORDS KEY_COLUMN_USAGE PARAMETERS PARTITIONS PLUGINS
      PROCESSLIST REFERENTIAL_CONSTRAINTS ROUTINES SCHEMATA STATISTICS TABLES TABLE_CONSTRAINTS
      TRIGGERS VIEWS
      """;

  private static NodeProcess node;
  private static Database shop;
  private static Database referenceShop;
  private static int databases;

  @BeforeAll
  static void startNode(@TempDir Path folder) throws Exception {
    node = NodeProcess.start(Installation.node(folder.resolve("node")));
    shop = Database.createShop(node.port("mysql"), SHOP);
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void databaseMetaDataListsWhatItDoesOnMySql(String driver) throws Exception {
    assertThat(JdbcListings.of(shop, driver))
        .anyMatch(line -> line.startsWith("exported keys") && line.contains("FK_NAME=holds"))
        .containsExactlyInAnyOrderElementsOf(JdbcListings.of(referenceShop(), driver));
  }

  @ParameterizedTest
  @ValueSource(strings = {"grafana.sql", "listings.sql"})
  void statementsGetTheAnswersOfMySql(String file) throws Exception {
    List<String> statements = Database.statementsOf(file);
    assertThat(Answers.of(shop, statements))
        .isNotEmpty()
        .containsExactlyElementsOf(Answers.of(referenceShop(), statements));
  }

  @Test
  void systemTablesHaveTheColumnsOfMySql() throws Exception {
    // Teraleaf adds the first of these, and MySQL 9 the second.
    String query =
        """
        SELECT table_name, column_name,
          IF(data_type LIKE '%%int', CAST(column_type AS CHAR), IF(datetime_precision IS NULL, 'text', 'time')) AS kind
        FROM information_schema.columns
        WHERE table_schema = 'information_schema' AND table_name = '%s'
          AND column_name NOT IN ('STORAGE_TYPE', 'SECONDARY_LOAD')
        ORDER BY ordinal_position
        """;
    List<String> queries =
        Arrays.stream(SYSTEM_TABLES.split("\\s+")).map(query::formatted).toList();
    assertThat(Answers.of(shop, queries))
        .contains("TABLES | TABLE_ROWS | bigint unsigned")
        .containsExactlyElementsOf(Answers.of(referenceShop(), queries));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql",
        "mysql?rewriteBatchedStatements=true",
        "mysql?useServerPrepStmts=true",
        "mariadb",
        "mariadb?useServerPrepStmts=true"
      })
  void jdbcDriverSendsBatchesAndCalls(String driver) throws SQLException {
    JdbcUse.checkBatches(shop, driver);
    JdbcUse.checkCall(shop, driver);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void hikariPoolsAndResetsConnections(String driver) throws Exception {
    JdbcUse.checkPool(emptyDatabase(), driver);
  }

  @Test
  void hibernateMakesAndUsesItsSchema() throws SQLException {
    HibernateUse.check(emptyDatabase(), "mysql");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void flywayMigratesAndCleans(String driver) throws SQLException {
    FlywayUse.check(emptyDatabase(), driver);
  }

  @ParameterizedTest
  @CsvSource({
    "SQLALCHEMY, sqlalchemy_check.py, bought_by",
    "MYSQL2, mysql2_check.js, ER_DUP_ENTRY"
  })
  void scriptPrintsWhatItDoesOnMySql(Tool tool, String script, String sample) throws Exception {
    assertThat(run(tool, script, shop))
        .contains(sample)
        .isEqualTo(run(tool, script, referenceShop()));
  }

  private static String run(Tool tool, String script, Database database) throws Exception {
    Path file = Path.of(ToolsIT.class.getResource(script).toURI());
    return Program.of(tool.require(), file.toString(), "" + database.port(), database.name())
        .withVariable("LC_ALL", "C.UTF-8")
        .succeed();
  }

  private static Database emptyDatabase() throws SQLException {
    return Database.create(shop.port(), "empty" + ++databases);
  }

  private static Database referenceShop() throws Exception {
    if (referenceShop == null) {
      referenceShop = Database.createShop(ReferenceServer.port(), SHOP);
    }
    return referenceShop;
  }
}
