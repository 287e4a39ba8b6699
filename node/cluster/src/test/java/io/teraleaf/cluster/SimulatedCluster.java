package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.consensus.SimulatedConsensus;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.cluster.settlement.ResolverCounts;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.io.SimulatedDisk;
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
import io.teraleaf.execution.spill.SpillFolder;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;

/** Aggregators and leaves in one process, with a table of numbered rows to write and read. */
final class SimulatedCluster implements AutoCloseable {
  static final Address AGGREGATOR = new Address("aggregator", 1);
  static final String DATABASE = "shop";

  /** For tests that wait for leases to end. */
  static final Timing QUICK = new Timing(Duration.ofMillis(900));

  /** Held, because a logger without a reference forgets its level. */
  private static final Logger PROJECT_LOG = Logger.getLogger("io.teraleaf");

  final SimulatedNetwork network = new SimulatedNetwork();
  final List<SimulatedNode> nodes = new ArrayList<>();
  private final Executor executor =
      new Executor(
          2,
          MemoryBudget.root("queries", 256L << 20),
          new SpillFolder(new SimulatedDisk(0), Path.of("/spill"), () -> Long.MAX_VALUE));
  private final SimulatedConsensus consensus = new SimulatedConsensus();
  private final long seed;
  private final Timing timing;

  /** Of the databases that are made from now on. */
  Redundancy redundancy = Redundancy.NONE;

  SimulatedCluster(long seed, Role founder, int leaves) {
    this(seed, founder, 1, leaves, Timing.DEFAULT);
  }

  /** The aggregators, which all have the founder's role, come first among the nodes. */
  SimulatedCluster(long seed, Role founder, int aggregators, int leaves, Timing timing) {
    PROJECT_LOG.setLevel(Level.parse(System.getProperty("cluster.log", "OFF")));
    this.seed = seed;
    this.timing = timing;
    add(founder, AGGREGATOR, List.of()).start();
    for (int aggregator = 1; aggregator < aggregators; aggregator++) {
      addAggregator(founder).start().awaitReady();
    }
    for (int leaf = 1; leaf <= leaves; leaf++) {
      addLeaf().start().awaitReady();
    }
    awaitVoters(Math.min(5, aggregators - 1 + aggregators % 2));
  }

  /** An aggregator that has yet to be started. */
  SimulatedNode addAggregator(Role role) {
    return add(role, new Address("aggregator", nodes.size() + 1), aggregatorAddresses());
  }

  private List<Address> aggregatorAddresses() {
    return nodes.stream()
        .filter(node -> node.role.isAggregator())
        .map(node -> node.address)
        .toList();
  }

  /** A leaf that has yet to be started. */
  SimulatedNode addLeaf() {
    return add(Role.LEAF, new Address("leaf", nodes.size()), aggregatorAddresses());
  }

  private SimulatedNode add(Role role, Address address, List<Address> join) {
    nodes.add(
        new SimulatedNode(
            network, consensus, timing, executor, seed * 31 + nodes.size(), role, address, join));
    return nodes.getLast();
  }

  /** The first that is running. */
  Aggregator aggregator() {
    return nodes.stream()
        .filter(node -> node.role.isAggregator() && node.isRunning())
        .findFirst()
        .orElse(nodes.getFirst())
        .aggregator();
  }

  ClusterView view() {
    return aggregator().directory().view();
  }

  SimulatedNode leader() {
    return nodeOf(view().leader());
  }

  SimulatedNode nodeOf(UUID id) {
    return nodes.stream()
        .filter(node -> node.hasStarted() && node.node().id().equals(id))
        .findFirst()
        .orElseThrow();
  }

  /** The sum of a count over the resolvers of the leaves that are running. */
  long resolved(ToLongFunction<ResolverCounts> count) {
    return nodes.stream()
        .filter(SimulatedNode::isRunning)
        .flatMap(node -> node.node().stats().resolver().stream())
        .mapToLong(count)
        .sum();
  }

  void awaitVoters(int voters) {
    awaitThat(() -> view().voters().size() == voters);
  }

  /** Waits until every partition is served, with all of its copies in sync. */
  void awaitHealthy() {
    awaitThat(() -> {
      Survey survey = new Survey(view());
      return survey.partitions().stream()
          .allMatch(each -> survey.isServed(each) && survey.hasSoundTarget(each));
    });
    aggregator().directory().awaitSpread();
  }

  static void awaitThat(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .until(condition);
  }

  /** Waits until the aggregator is in contact with just so many leaves. */
  void awaitOnline(int leaves) {
    network.awaitClosings();
    awaitThat(() -> {
      Directory directory = aggregator().directory();
      return directory.catalog().leaves().stream()
              .filter(leaf -> directory.online(leaf.id()).isPresent())
              .count()
          == leaves;
    });
  }

  void createDatabase(String name, int partitions) {
    aggregator()
        .createDatabase(
            name, OptionalInt.of(partitions), _ -> redundancy, Collation.DEFAULT, false);
  }

  /** A table of one BIGINT column, in a database of four partitions that is made if need be. */
  TableSchema createTable(String database, String name, boolean sharded) {
    aggregator()
        .createDatabase(database, OptionalInt.of(4), _ -> redundancy, Collation.DEFAULT, true);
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

  /** Of a partition of {@link #DATABASE}. */
  SimulatedNode primaryOf(int partition) {
    Database database = aggregator().catalog().requireDatabase(DATABASE);
    return nodeOf(database.partitions().get(partition).primary());
  }
}
