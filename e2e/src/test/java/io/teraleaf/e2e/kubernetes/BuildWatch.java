package io.teraleaf.e2e.kubernetes;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.node.Programs;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/**
 * Watches on which leaves {@code BUILD INDEX} runs, by asking the database and not the operator.
 */
final class BuildWatch implements AutoCloseable {
  private static final Pattern LEAF = Pattern.compile("LEAF '([^.]+)");
  private static final Duration PAUSE = Duration.ofMillis(25);

  private final List<Set<String>> sights = new CopyOnWriteArrayList<>(List.of(Set.of()));
  private final FutureTask<Void> watching;
  private volatile boolean closed;

  BuildWatch(DatabaseCluster cluster) throws IOException, InterruptedException {
    Connection connection = cluster.connect();
    watching = new FutureTask<>(() -> watch(connection));
    Thread.ofPlatform().daemon().start(watching);
  }

  private Void watch(Connection connection) throws SQLException, IOException, InterruptedException {
    try (connection) {
      while (!closed) {
        Set<String> leaves = new TreeSet<>();
        for (List<String> row :
            Sql.rows(
                connection,
                "SELECT info FROM information_schema.processlist WHERE info LIKE 'BUILD INDEX%'")) {
          leaves.add(Programs.find(LEAF, row.getFirst()));
        }
        if (!leaves.equals(sights.getLast())) {
          sights.add(leaves);
        }
        Thread.sleep(PAUSE);
      }
    }
    return null;
  }

  void awaitExactly(String... leaves) throws IOException, InterruptedException {
    Waiting.until("builds on " + List.of(leaves), sights::getLast, Set.of(leaves)::equals);
  }

  /** The leaves that were at work together, at each change. */
  List<Set<String>> history() {
    return sights.stream().filter(leaves -> !leaves.isEmpty()).toList();
  }

  @Override
  public void close() throws ExecutionException {
    closed = true;
    try {
      watching.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
