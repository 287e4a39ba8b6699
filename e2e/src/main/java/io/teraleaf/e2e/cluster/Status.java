package io.teraleaf.e2e.cluster;

import io.teraleaf.e2e.jdbc.Server;
import io.teraleaf.e2e.jdbc.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What a cluster says of itself. Nodes are named by their addresses.
 *
 * @param stoppable the nodes that could stop now, once they have handed over what they lead
 */
public record Status(
    List<Node> nodes,
    Set<Copy> copies,
    Set<Copy> primaries,
    Set<Copy> inSync,
    Set<String> stoppable) {
  private static final Duration LIMIT = Duration.ofSeconds(90);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final String ADDRESS = "CONCAT(host, ':', port)";

  /** A process of both roles is listed twice. */
  public record Node(
      String address, boolean online, boolean aggregator, boolean leader, boolean voter) {}

  /** One copy of a partition. */
  public record Copy(String database, int partition, String leaf) {}

  public static Status read(Connection connection) throws SQLException {
    List<Node> nodes = new ArrayList<>();
    for (String source :
        List.of(
            "1, leader, voter FROM information_schema.aggregators",
            "0, 0, 0 FROM information_schema.leaves")) {
      for (List<String> row :
          Sql.rows(connection, "SELECT " + ADDRESS + ", state = 'online', " + source)) {
        List<Boolean> flags = row.stream().skip(1).map("1"::equals).toList();
        nodes.add(new Node(row.getFirst(), flags.get(0), flags.get(1), flags.get(2), flags.get(3)));
      }
    }
    List<List<String>> copies =
        Sql.rows(
            connection,
            "SELECT database_name, ordinal, "
                + ADDRESS
                + ", role, state, partition_state FROM information_schema.database_partitions");
    return new Status(
        nodes,
        copiesOf(copies, _ -> true),
        copiesOf(copies, row -> row.get(3).equals("primary")),
        copiesOf(copies, row -> row.get(4).equals("in_sync") && row.get(5).equals("healthy")),
        Sql.rows(
                connection,
                "SELECT "
                    + ADDRESS
                    + " FROM information_schema.stop_checks WHERE can_stop OR reason IN ('leads_partitions', 'leads_cluster')")
            .stream()
            .map(List::getFirst)
            .collect(Collectors.toSet()));
  }

  private static Set<Copy> copiesOf(List<List<String>> rows, Predicate<List<String>> wanted) {
    return rows.stream()
        .filter(wanted)
        .map(row -> new Copy(row.get(0), Integer.parseInt(row.get(1)), row.get(2)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Asks an aggregator again and again, also after an error, until its status is as wanted. */
  public static void await(Server aggregator, String what, Predicate<Status> wanted)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    Object last = "none";
    while (System.nanoTime() - started < LIMIT.toNanos()) {
      try (Connection connection = aggregator.connect()) {
        while (System.nanoTime() - started < LIMIT.toNanos()) {
          Status status = read(connection);
          if (wanted.test(status)) {
            return;
          }
          last = status;
          Thread.sleep(POLL_INTERVAL);
        }
      } catch (SQLException e) {
        last = e;
        Thread.sleep(POLL_INTERVAL);
      }
    }
    throw new IOException(
        "Waited in vain for %s. The last answer of %s: %s".formatted(what, aggregator, last));
  }

  public String leader() {
    return nodes.stream().filter(Node::leader).findAny().orElseThrow().address();
  }

  public boolean isOnline(String address) {
    return nodes.stream().anyMatch(node -> node.online() && node.address().equals(address));
  }

  public boolean canStop(String address) {
    return stoppable.contains(address);
  }

  public long primariesOn(String leaf) {
    return primaries.stream().filter(copy -> copy.leaf().equals(leaf)).count();
  }

  public boolean isInSync() {
    return inSync.equals(copies);
  }

  @Override
  public String toString() {
    return "%s; not in sync or not healthy: %s; stoppable: %s"
        .formatted(
            nodes, copies.stream().filter(copy -> !inSync.contains(copy)).toList(), stoppable);
  }

  /** Whether it has just these nodes, all online, all the votes it can have, and no copy behind. */
  public boolean isWhole(List<String> addresses) {
    long aggregators = Math.min(5, nodes.stream().filter(Node::aggregator).count());
    return nodes.stream().allMatch(Node::online)
        && nodes.stream()
            .map(Node::address)
            .collect(Collectors.toSet())
            .equals(Set.copyOf(addresses))
        && nodes.stream().filter(Node::voter).count() == aggregators - (aggregators + 1) % 2
        && isInSync();
  }
}
