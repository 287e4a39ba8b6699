package io.teraleaf.e2e.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Flyway's commands, on the files in {@code migrations}. */
final class FlywayUse {
  private FlywayUse() {}

  static void check(Database database, String driver) throws SQLException {
    assertThat(configure(database, driver).target("1").load().migrate().targetSchemaVersion)
        .isEqualTo("1");
    Flyway flyway = configure(database, driver).cleanDisabled(false).load();
    assertThat(flyway.migrate().targetSchemaVersion).isEqualTo("2");
    flyway.validate();
    assertThat(flyway.info().pending()).isEmpty();
    assertThat(flyway.migrate().migrationsExecuted).isZero();
    try (Connection connection = database.connect(driver)) {
      assertThat(Sql.rows(connection, "SELECT * FROM shelf"))
          .containsExactly(List.of("Ann", "First; and last", "5.00"));
      flyway.clean();
      assertThat(Sql.rows(connection, "SHOW TABLES")).isEmpty();
      assertThat(Sql.rows(connection, "SHOW PROCEDURE STATUS WHERE Db = DATABASE()")).isEmpty();
    }
  }

  private static FluentConfiguration configure(Database database, String driver) {
    return Flyway.configure()
        .dataSource(database.url(driver), "root", "")
        .locations("classpath:io/teraleaf/e2e/tools/migrations");
  }
}
