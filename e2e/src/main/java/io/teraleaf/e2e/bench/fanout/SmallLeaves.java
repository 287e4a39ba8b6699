package io.teraleaf.e2e.bench.fanout;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.Trades;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A database whose leaves give an aggregator as much to do as large ones would, from few rows: each
 * leaf has every symbol, spread over all its partitions.
 */
final class SmallLeaves {
  /** Beside one row for each symbol, so that the counts differ as the trades' do. */
  private static final int TRADES_PER_LEAF = 1000;

  /** So many that every partition gets one. */
  private static final int PROBES_PER_PARTITION = 40;

  private final Connection connection;
  private final long seed;

  /** For each leaf, an id in each of its partitions, in the order of these. */
  private final Collection<List<Long>> idsOfLeaves;

  SmallLeaves(Cluster cluster, Connection connection, int partitionsPerLeaf, long seed)
      throws SQLException {
    this.connection = connection;
    this.seed = seed;
    int partitions = cluster.leaves().size() * partitionsPerLeaf;
    Sql.execute(
        connection,
        "CREATE DATABASE spread PARTITIONS " + partitions + " REPLICAS 1",
        "USE spread");
    Map<Integer, Long> ids = idOfEachPartition(partitions);
    idsOfLeaves =
        cluster.status().primaries().stream()
            .sorted(Comparator.comparingInt(Status.Copy::partition))
            .collect(
                Collectors.groupingBy(
                    Status.Copy::leaf,
                    Collectors.mapping(
                        copy -> requireNonNull(ids.get(copy.partition())), Collectors.toList())))
            .values();
    if (!idsOfLeaves.stream().allMatch(led -> led.size() == partitionsPerLeaf)) {
      throw new IllegalStateException("The partitions are spread unevenly: " + idsOfLeaves);
    }
  }

  private Map<Integer, Long> idOfEachPartition(int partitions) throws SQLException {
    String values =
        IntStream.range(0, partitions * PROBES_PER_PARTITION)
            .mapToObj(id -> "(" + id + ")")
            .collect(Collectors.joining(","));
    Sql.execute(
        connection,
        "CREATE TABLE probe (id BIGINT, SHARD KEY (id))",
        "INSERT INTO probe VALUES " + values,
        "OPTIMIZE TABLE probe FLUSH");
    Map<Integer, Long> ids = new HashMap<>();
    for (List<String> row :
        Sql.rows(
            connection,
            "SELECT `partition`, min_value FROM information_schema.columnar_segments"
                + " WHERE table_name = 'probe'")) {
      ids.put(Integer.valueOf(row.get(0)), Long.valueOf(row.get(1)));
    }
    return ids;
  }

  /**
   * A large leaf gives the groups of shuffled rows in the order of its dictionaries. Those of
   * sorted rows come as its threads meet the segments, so here each leaf has a random order.
   */
  TopTen load(Case work) throws SQLException {
    Trades trades = new Trades(seed);
    Random random = new Random(seed);
    List<SymbolLines.Row> rows = new ArrayList<>();
    for (List<Long> ids : idsOfLeaves) {
      int[] traded = new int[Trades.SYMBOLS];
      for (int trade = 0; trade < TRADES_PER_LEAF; trade++) {
        trades.advance();
        traded[trades.symbol()]++;
      }
      List<Integer> order = new ArrayList<>(IntStream.range(0, Trades.SYMBOLS).boxed().toList());
      if (work == Case.SORTED) {
        Collections.shuffle(order, random);
      }
      for (int place = 0; place < order.size(); place++) {
        var row = new SymbolLines.Row(ids.get(place * ids.size() / order.size()), order.get(place));
        rows.addAll(Collections.nCopies(1 + traded[row.symbol()], row));
      }
    }
    SymbolLines lines = new SymbolLines(trades.symbols(), rows.iterator()::next);
    return TopTen.load(connection, "spread", work, lines, rows.size());
  }
}
