package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.membership.LeafStatus;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;

/** An aggregator and its leaves in one process, with a table of numbered rows to write and read. */
final class SimulatedCluster implements AutoCloseable {
  static final Address AGGREGATOR = new Address("aggregator", 1);
  static final String DATABASE = "shop";

  /** Held, because a logger without a reference forgets its level. */
  private static final Logger PROJECT_LOG = Logger.getLogger("io.teraleaf");

  final SimulatedNetwork network = new SimulatedNetwork();
  final List<SimulatedNode> nodes = new ArrayList<>();
  private final Executor executor = new Executor(2, MemoryBudget.root("queries", 256L << 20));
  private final long seed;

  SimulatedCluster(long seed, Role founder, int leaves) {
    PROJECT_LOG.setLevel(Level.OFF);
    this.seed = seed;
    add(founder, AGGREGATOR, List.of()).start();
    for (int leaf = 1; leaf <= leaves; leaf++) {
      addLeaf().start().awaitReady();
    }
  }

  /** A leaf that has yet to be started. */
  SimulatedNode addLeaf() {
    return add(Role.LEAF, new Address("leaf", nodes.size()), List.of(AGGREGATOR));
  }

  private SimulatedNode add(Role role, Address address, List<Address> join) {
    nodes.add(new SimulatedNode(network, executor, seed * 31 + nodes.size(), role, address, join));
    return nodes.getLast();
  }

  Aggregator aggregator() {
    return nodes.getFirst().node().aggregator().orElseThrow();
  }

  static void awaitThat(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .until(condition);
  }

  void awaitOnline(int leaves) {
    network.awaitClosings();
    awaitThat(() -> aggregator().leaves().stream().filter(LeafStatus::online).count() == leaves);
  }

  void createDatabase(String name, int partitions) {
    aggregator().createDatabase(name, OptionalInt.of(partitions), Collation.DEFAULT, false);
  }

  /** A table of one BIGINT column, in a database of four partitions that is made if need be. */
  TableSchema createTable(String database, String name, boolean sharded) {
    aggregator().createDatabase(database, OptionalInt.of(4), Collation.DEFAULT, true);
    List<ColumnSchema> columns = List.of(ColumnSchema.of("id", SqlType.BIGINT));
    List<Integer> shardKey = sharded ? List.of(0) : List.of();
    aggregator()
        .createTable(new TableSchema(0, database, name, columns, shardKey, List.of(), ""), false);
    return aggregator().catalog().requireTable(database, name);
  }

  TableSchema createTable() {
    return createTable(DATABASE, "items", true);
  }

  Transaction begin() {
    return aggregator().begin(Isolation.READ_COMMITTED, false);
  }

  static List<Long> ids(long from, int count) {
    return LongStream.range(from, from + count).boxed().toList();
  }

  static Batch rows(long from, int count) {
    return Batch.of(LongVector.of(LongStream.range(from, from + count).toArray()));
  }

  static void insert(Transaction transaction, TableSchema table, long from, int count) {
    try (StatementScope statement = transaction.startStatement()) {
      statement.insert(table, rows(from, count));
      statement.complete();
    }
  }

  void insert(TableSchema table, long from, int count) {
    try (Transaction transaction = begin()) {
      insert(transaction, table, from, count);
      transaction.commit();
    }
  }

  static Plan scan(TableSchema table) {
    return new Plan.Scan(table, List.of(0), List.of());
  }

  QueryContext newContext(boolean profile) {
    return executor.newContext(
        new Bindings(List.of(), List.of(), 0, "UTC"),
        new ExecutionOptions(true, CompileMode.NEVER, 64L << 20, profile),
        new Warnings());
  }

  static ResultStream gather(StatementScope statement, Plan fragment, QueryContext context) {
    return statement.query(new Query(new Plan.Gather(fragment), List.of()), context);
  }

  static List<Long> drain(ResultStream result) {
    List<Long> ids = new ArrayList<>();
    for (Batch batch = result.next(); batch != null; batch = result.next()) {
      Arrays.stream(((LongVector) batch.column(0)).values(), 0, batch.size()).forEach(ids::add);
    }
    Collections.sort(ids);
    return ids;
  }

  List<Long> read(StatementScope statement, TableSchema table) {
    try (QueryContext context = newContext(false);
        ResultStream result = gather(statement, scan(table), context)) {
      return drain(result);
    }
  }

  List<Long> read(Transaction transaction, TableSchema table) {
    try (StatementScope statement = transaction.startStatement()) {
      return read(statement, table);
    }
  }

  List<Long> read(TableSchema table) {
    try (Transaction transaction = begin()) {
      return read(transaction, table);
    }
  }

  static void assertFails(ErrorCode code, String words, Runnable action) {
    assertThatThrownBy(action::run)
        .hasFieldOrPropertyWithValue("code", code)
        .hasMessageContaining(words);
  }

  @Override
  public void close() {
    nodes.reversed().forEach(SimulatedNode::close);
    executor.close();
  }
}
