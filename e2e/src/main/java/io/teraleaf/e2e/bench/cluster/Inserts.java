package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbered autocommit inserts into one table, and a tally of those that were acknowledged. */
final class Inserts implements Step {
  private final String table;
  private final int rowsEach;
  private final AtomicLong lastNumber = new AtomicLong();
  private final AtomicLong acknowledged = new AtomicLong();
  private final AtomicLong sumOfNumbers = new AtomicLong();
  private final Set<Long> unknown = ConcurrentHashMap.newKeySet();

  Inserts(Connection connection, String table, int rowsEach) throws SQLException {
    this.table = table;
    this.rowsEach = rowsEach;
    Sql.execute(
        connection,
        "CREATE TABLE "
            + table
            + " (number BIGINT, line INT, amount INT, note VARCHAR(40), PRIMARY KEY (number, line))");
  }

  @Override
  public void run(Connection connection, Random random) throws SQLException {
    long number = lastNumber.incrementAndGet();
    StringJoiner insert = new StringJoiner(",", "INSERT INTO " + table + " VALUES ", "");
    for (int line = 0; line < rowsEach; line++) {
      insert.add(
          "("
              + number
              + ","
              + line
              + ","
              + random.nextInt(1_000_000)
              + ",'note "
              + random.nextLong()
              + "')");
    }
    try {
      Sql.execute(connection, insert.toString());
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.OUTCOME_UNKNOWN) {
        unknown.add(number);
      }
      throw e;
    }
    acknowledged.incrementAndGet();
    sumOfNumbers.addAndGet(number);
  }

  /** Apart from those of unknown outcome, just the acknowledged ones must be stored. */
  void verify(Connection connection) throws SQLException {
    String excused =
        Stream.concat(Stream.of(0L), unknown.stream())
            .map(String::valueOf)
            .collect(Collectors.joining(","));
    List<String> stored =
        Sql.rows(
                connection,
                "SELECT COUNT(*), SUM(number) FROM "
                    + table
                    + " WHERE number NOT IN ("
                    + excused
                    + ")")
            .getFirst();
    List<String> wanted =
        List.of("" + acknowledged.get() * rowsEach, "" + sumOfNumbers.get() * rowsEach);
    Bench.require(
        stored.equals(wanted), table + " has the count and sum " + stored + ", not " + wanted);
  }
}
