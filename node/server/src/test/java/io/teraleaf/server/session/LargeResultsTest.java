package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Results that are far larger than their statement's budget, read by a client in its own time. */
class LargeResultsTest extends SessionFixture {
  private static final int ROWS = 400;

  @BeforeEach
  void fill() throws SQLException {
    execute(
        first,
        IntStream.range(0, ROWS)
            .mapToObj(n -> "(" + n + ")")
            .collect(Collectors.joining(",", "INSERT INTO t (n) VALUES ", "")));
    execute(second, "SET query_memory_limit = 8000000");
  }

  private Statement streaming() throws SQLException {
    Statement statement = second.createStatement();
    statement.setFetchSize(driver.equals("mysql") ? Integer.MIN_VALUE : 100);
    return statement;
  }

  @Test
  void aSortSpillsAndItsFilesAreCountedUntilTheLastRowIsRead() throws SQLException {
    // The padding is more than the sockets hold.
    String sql =
        "SELECT x, y, REPEAT('.', 200 + x * 0) FROM (SELECT a.n x, b.n y FROM t a, t b) pairs ORDER BY y DESC, x";
    try (Statement statement = streaming();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(metric("teraleaf_spill_bytes")).isPositive();
      int inOrder = 0;
      while (rows.next()
          && rows.getInt(1) == inOrder % ROWS
          && rows.getInt(2) == ROWS - 1 - inOrder / ROWS) {
        inOrder++;
      }
      assertThat(inOrder).isEqualTo(ROWS * ROWS);
    }
    await().until(() -> metric("teraleaf_spill_bytes") == 0);
    assertThat(metric("teraleaf_spilled_bytes_total")).isGreaterThan(ROWS * ROWS);
  }

  @Test
  void aHugeResultIsComputedOnlyAsItIsRead() throws SQLException {
    String id = column(second, "SELECT CONNECTION_ID()").getFirst();
    ResultSet rows = streaming().executeQuery("SELECT a.n, b.n, c.n FROM t a, t b, t c");
    for (int row = 0; row < 10_000; row++) {
      assertThat(rows.next()).isTrue();
    }

    assertThat(numbers(first)).hasSize(ROWS);
    assertThat(metric("teraleaf_spilled_bytes_total")).isZero();
    execute(first, "KILL QUERY " + id);
    assertFails(1317, () -> firstCells(rows));
  }
}
