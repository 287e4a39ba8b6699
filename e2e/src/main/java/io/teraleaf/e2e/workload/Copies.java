package io.teraleaf.e2e.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Compares the copies of a cluster that holds the {@link Bank} and the {@link Ledger}. */
public final class Copies {
  private static final String TABLES =
      "SELECT CONCAT(table_schema, '.', table_name) FROM information_schema.tables WHERE table_type = 'BASE TABLE'";

  private Copies() {}

  /**
   * With nothing under way: reads every copy, by having each leaf hand over, and compares all
   * tables and the answers to the further queries. Gives the number of copies.
   */
  public static int assertEqual(Cluster cluster, String... queries) throws SQLException {
    try (Connection connection = cluster.connect()) {
      Set<Status.Copy> unread = new HashSet<>(Status.read(connection).copies());
      int copies = unread.size();
      Map<String, List<List<String>>> first = read(connection, queries, unread);
      for (Member leaf : cluster.leaves()) {
        if (!unread.isEmpty()) {
          Sql.execute(connection, "HAND OVER LEAF '" + leaf.address() + "'");
          try {
            assertThat(read(connection, queries, unread))
                .as("the copies that took over from %s", leaf)
                .isEqualTo(first);
          } finally {
            Sql.execute(connection, "RESUME LEAF '" + leaf.address() + "'");
          }
        }
      }
      assertThat(unread).as("copies that never took over").isEmpty();
      return copies;
    }
  }

  /** Strikes out the copies that gave the answers. */
  private static Map<String, List<List<String>>> read(
      Connection connection, String[] queries, Set<Status.Copy> unread) throws SQLException {
    Map<String, List<List<String>>> contents = new TreeMap<>();
    Set<Status.Copy> primaries;
    do {
      primaries = Status.read(connection).primaries();
      for (List<String> row : Sql.rows(connection, TABLES)) {
        String table = row.getFirst();
        String query =
            table.equals("books.ledger") ? Ledger.totalsOf(table) : "SELECT * FROM " + table;
        contents.put(table, Sql.rows(connection, query + " ORDER BY 1"));
      }
      for (String query : queries) {
        contents.put(query, Sql.rows(connection, query));
      }
    } while (!primaries.equals(Status.read(connection).primaries()));
    assertThat(contents).containsKeys("books.ledger", "bank.accounts_rows");
    unread.removeAll(primaries);
    return contents;
  }
}
