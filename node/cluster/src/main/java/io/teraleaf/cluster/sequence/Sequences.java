package io.teraleaf.cluster.sequence;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.leader.LeaderLink;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The AUTO_INCREMENT counters of all tables, which live on the leader. */
public final class Sequences {
  private final LeaderLink leader;
  private final Supplier<Catalog> catalog;
  private final Map<Long, Sequence> sequences = new ConcurrentHashMap<>();

  /** Dropped tables are forgotten whenever the number of sequences has doubled. */
  private volatile int pruneAbove;

  public Sequences(LeaderLink leader, Supplier<Catalog> catalog) {
    this.leader = leader;
    this.catalog = catalog;
    leader.serve(
        Request.SEQUENCE, leadership -> new Counters(leadership.term(), leadership::catalog));
  }

  /** The position of a table's AUTO_INCREMENT column, or -1. */
  public static int columnOf(TableSchema table) {
    List<ColumnSchema> columns = table.columns();
    for (int column = 0; column < columns.size(); column++) {
      if (columns.get(column).autoIncrement()) {
        return column;
      }
    }
    return -1;
  }

  /** The counter of a table that has an AUTO_INCREMENT column. */
  public Sequence of(TableSchema table) {
    Sequence known = sequences.get(counterOf(table));
    if (known != null) {
      return known;
    }
    if (sequences.size() > pruneAbove) {
      sequences.keySet().retainAll(countersOf(catalog.get()));
      pruneAbove = 2 * sequences.size();
    }
    return sequences.computeIfAbsent(
        counterOf(table),
        _ -> new Sequence(table, question -> leader.call(Request.SEQUENCE, question)));
  }

  /** A table gets another counter when its next value or its column's type is changed. */
  static long counterOf(TableSchema table) {
    long own = table.evolution().counter();
    return own == 0 ? table.id() : own;
  }

  static Set<Long> countersOf(Catalog catalog) {
    return catalog.databases().values().stream()
        .flatMap(database -> database.tables().values().stream())
        .map(Sequences::counterOf)
        .collect(Collectors.toSet());
  }
}
