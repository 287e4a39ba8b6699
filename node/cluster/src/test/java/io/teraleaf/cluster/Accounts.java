package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.DATABASE;

import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A table {@code (id, code, balance)} in a simulated cluster, and the statements that tests run.
 */
final class Accounts {
  static final int ID = 0;
  static final int CODE = 1;
  static final int BALANCE = 2;
  static final List<Integer> ALL = List.of(ID, CODE, BALANCE);
  static final IndexSchema PRIMARY = key("PRIMARY", IndexSchema.Kind.PRIMARY, ID);
  static final IndexSchema UNIQUE_CODE = key("code", IndexSchema.Kind.UNIQUE, CODE);

  /** A code of 0 stands for NULL. */
  record Row(long id, long code, long balance) {
    Row plus(long amount) {
      return new Row(id, code, balance + amount);
    }

    Row withCode(long newCode) {
      return new Row(id, newCode, balance);
    }
  }

  /** Rows as a statement has read them. */
  record Found(Batch rows, ColumnVector rowIds) {}

  private final SimulatedCluster cluster;
  final TableSchema table;

  Accounts(SimulatedCluster cluster, TableOptions options, IndexSchema... indexes) {
    this.cluster = cluster;
    cluster
        .aggregator()
        .createDatabase(
            DATABASE, OptionalInt.of(4), _ -> cluster.redundancy, Collation.DEFAULT, true);
    String name = "accounts" + cluster.aggregator().catalog().version();
    List<ColumnSchema> columns =
        List.of(
            new ColumnSchema("id", SqlType.BIGINT, false, new ColumnDefault.None(), ""),
            ColumnSchema.of("code", SqlType.BIGINT),
            ColumnSchema.of("balance", SqlType.BIGINT));
    List<Integer> shardKey = options.reference() ? List.of() : List.of(ID);
    List<SortColumn> sortKey = List.of(SortColumn.ascending(ID));
    cluster
        .aggregator()
        .createTable(
            new TableSchema(
                0, 0, DATABASE, name, columns, shardKey, sortKey, List.of(indexes), options, ""),
            false);
    table = cluster.aggregator().catalog().requireTable(DATABASE, name);
  }

  static TableOptions options(boolean rowstore, boolean reference) {
    return new TableOptions(rowstore, reference, false, 1);
  }

  private static IndexSchema key(String name, IndexSchema.Kind kind, int column) {
    return new IndexSchema(0, name, kind, false, List.of(column), IndexSchema.State.READY, "");
  }

  /** An id, the {@code nth} from 1 up, whose row lies in a partition. */
  static long idIn(int partition, int nth) {
    return LongStream.iterate(1, id -> id + 1)
        .filter(id -> RowHashes.bucket(hashOf(id), 4) == partition)
        .skip(nth)
        .findFirst()
        .orElseThrow();
  }

  static long hashOf(long id) {
    return RowHashes.of(Batch.of(LongVector.of(id)), List.of(SqlType.BIGINT))[0];
  }

  Batch batchOf(List<Row> rows) {
    BatchBuilder batch = new BatchBuilder(table.types(), rows.size());
    for (Row row : rows) {
      Value code = row.code() == 0 ? Value.NULL : Value.of(row.code());
      batch.appendRow(List.of(Value.of(row.id()), code, Value.of(row.balance())));
    }
    return batch.build();
  }

  static List<Row> rowsOf(Batch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(row ->
            new Row(number(batch, ID, row), number(batch, CODE, row), number(batch, BALANCE, row)))
        .toList();
  }

  private static long number(Batch batch, int column, int row) {
    return batch.column(column).get(row) instanceof Value.OfLong(long value) ? value : 0;
  }

  /** Runs a statement, and again after each conflict that allows it. */
  static void run(Transaction transaction, Consumer<StatementScope> work) {
    try (StatementScope statement = transaction.startStatement(Duration.ofSeconds(30))) {
      while (true) {
        try {
          work.accept(statement);
          statement.flush();
          break;
        } catch (SqlException e) {
          if (e.code() != ErrorCode.WRITE_CONFLICT || !statement.canRetry()) {
            throw e;
          }
          statement.restart();
        }
      }
      statement.complete();
    }
  }

  void commit(Consumer<Transaction> work) {
    try (Transaction transaction = cluster.begin()) {
      work.accept(transaction);
      transaction.commit();
    }
  }

  void insert(Transaction transaction, Row... rows) {
    run(transaction, statement -> statement.insert(table, batchOf(List.of(rows))));
  }

  void insert(Row... rows) {
    commit(transaction -> insert(transaction, rows));
  }

  void update(Transaction transaction, long id, UnaryOperator<Row> change) {
    run(transaction, statement -> update(statement, id, change));
  }

  void update(StatementScope statement, long id, UnaryOperator<Row> change) {
    Found found = find(statement, id);
    List<Row> changed = rowsOf(found.rows()).stream().map(change).toList();
    statement.update(table, found.rowIds(), found.rows(), batchOf(changed));
  }

  void add(Transaction transaction, long id, long amount) {
    update(transaction, id, row -> row.plus(amount));
  }

  void delete(Transaction transaction, long id) {
    run(
        transaction,
        statement -> {
          Found found = find(statement, id);
          statement.delete(table, found.rowIds(), ALL, found.rows());
        });
  }

  /** Tells whether the row was locked. */
  boolean lock(Transaction transaction, long id, LockPolicy policy) {
    AtomicBoolean locked = new AtomicBoolean();
    run(
        transaction,
        statement -> locked.set(statement.lock(table, find(statement, id).rowIds(), policy)[0]));
    return locked.get();
  }

  Found find(StatementScope statement, long id) {
    Expression isWanted =
        new Expression.Comparison(
            ComparisonOperator.EQUAL,
            new Expression.ColumnRef(ID, SqlType.BIGINT),
            new Expression.Literal(Value.of(id), SqlType.BIGINT));
    Batch found =
        gather(
            statement,
            new Plan.Scan(table, List.of(ID, CODE, BALANCE, RowIds.COLUMN), List.of(isWanted)));
    return new Found(found.select(ALL), found.column(ALL.size()));
  }

  List<Row> read(StatementScope statement) {
    return sorted(gather(statement, new Plan.Scan(table, ALL, List.of())));
  }

  private static List<Row> sorted(Batch rows) {
    return rowsOf(rows).stream()
        .sorted(Comparator.comparingLong(Row::id).thenComparingLong(Row::balance))
        .toList();
  }

  List<Row> read(Transaction transaction) {
    try (StatementScope statement = transaction.startStatement()) {
      return read(statement);
    }
  }

  List<Row> read() {
    try (Transaction transaction = cluster.begin()) {
      return read(transaction);
    }
  }

  /** What the hidden table of the last index holds. */
  List<Long> hiddenCodes() {
    TableSchema newest = cluster.aggregator().catalog().newest(table);
    return cluster.read(newest.keyTable(newest.indexes().getLast()));
  }

  /**
   * A reference table's rows as each leaf has them, read by joining it to a table that is on all.
   */
  List<List<Row>> copies() {
    List<List<Row>> copies = new ArrayList<>();
    for (long anchor : List.of(idIn(0, 0), idIn(1, 0))) {
      Expression isAnchor =
          new Expression.Comparison(
              ComparisonOperator.EQUAL,
              new Expression.ColumnRef(0, SqlType.BIGINT),
              new Expression.Literal(Value.of(anchor), SqlType.BIGINT));
      Plan join =
          new Plan.HashJoin(
              new Plan.Scan(anchors(), List.of(0), List.of(isAnchor)),
              new Plan.Scan(table, ALL, List.of()),
              Plan.Preserved.NEITHER,
              List.of(),
              List.of(),
              List.of(1, 2, 3));
      try (Transaction transaction = cluster.begin();
          StatementScope statement = transaction.startStatement()) {
        copies.add(sorted(gather(statement, join)));
      }
    }
    return copies;
  }

  private TableSchema anchors() {
    return cluster
        .aggregator()
        .catalog()
        .table(DATABASE, "anchors")
        .orElseGet(() -> {
          TableSchema anchors = cluster.createTable(DATABASE, "anchors", true);
          cluster.insert(anchors, 1, 100);
          return anchors;
        });
  }

  private Batch gather(StatementScope statement, Plan fragment) {
    BatchBuilder all = new BatchBuilder(fragment.types(), 1);
    try (QueryContext context = cluster.newContext(false);
        ResultStream result = SimulatedCluster.gather(statement, fragment, context)) {
      for (Batch batch = result.next(); batch != null; batch = result.next()) {
        all.append(batch);
      }
    }
    return all.build();
  }
}
