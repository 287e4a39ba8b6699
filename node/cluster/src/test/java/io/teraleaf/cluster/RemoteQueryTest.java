package io.teraleaf.cluster;

import static io.teraleaf.cluster.SimulatedCluster.assertFails;
import static io.teraleaf.cluster.SimulatedCluster.drain;
import static io.teraleaf.cluster.SimulatedCluster.gather;
import static io.teraleaf.cluster.SimulatedCluster.scan;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What crosses the wire beside rows. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RemoteQueryTest {
  private static final int ROWS = 3000;
  private static final Expression ID = new Expression.ColumnRef(0, SqlType.BIGINT);

  private final SimulatedCluster cluster = new SimulatedCluster(1, Role.AGGREGATOR, 2);
  private final TableSchema table = cluster.createTable();
  private final Transaction transaction = cluster.begin();
  private final StatementScope statement = transaction.startStatement();
  private final QueryContext context = cluster.newContext(true);

  @BeforeEach
  void fill() {
    cluster.insert(table, 0, ROWS);
  }

  @AfterEach
  void close() {
    context.close();
    transaction.close();
    cluster.close();
  }

  private Plan project(Expression output) {
    return new Plan.Project(scan(table), List.of(output));
  }

  private static Expression call(String operator, Expression left, Expression right) {
    return new Functions().resolve(operator, List.of(left, right));
  }

  private static Expression number(long value) {
    return new Expression.Literal(Value.of(value), SqlType.BIGINT);
  }

  /** Joins the table to rows that the leaves send to those which own them. */
  private Plan joinTo(Plan sent) {
    return joinToRowsOf(new Plan.Gather(sent));
  }

  private Plan joinToRowsOf(Plan source) {
    return new Plan.HashJoin(
        scan(table),
        new Plan.Exchange(source, List.of(ID)),
        Plan.Preserved.NEITHER,
        List.of(new Plan.JoinKey(ID, ID, false)),
        List.of(),
        List.of(0));
  }

  @Test
  void anInputFromTheAggregatorOfManyTimesAChannelsWindowArrivesWhole() {
    Plan sorted = new Plan.Sort(new Plan.Gather(wideRows()), List.of(SortColumn.ascending(0)));
    try (ResultStream result = gather(statement, joinToRowsOf(sorted), context)) {
      assertThat(drain(result)).isEqualTo(SimulatedCluster.ids(1000, ROWS - 1000));
    }
  }

  @Test
  void repartitionedRowsPassTheAggregatorBy() {
    long before = receivedByAggregator();
    try (ResultStream result = gather(statement, joinTo(wideRows()), context)) {
      assertThat(drain(result)).isEqualTo(SimulatedCluster.ids(1000, ROWS - 1000));
      assertThat(result.profile().inputs().getLast().rows()).isEqualTo(ROWS);
    }
    assertThat(receivedByAggregator() - before).isLessThan(ROWS * 4000L / 10);
  }

  @Test
  void theAggregatorRelaysRowsBetweenLeavesThatCannotReachEachOther() {
    cluster.nodes.forEach(node -> node.endpoint.stopDialling());
    long before = receivedByAggregator();
    try (ResultStream result = gather(statement, joinTo(wideRows()), context)) {
      assertThat(drain(result)).isEqualTo(SimulatedCluster.ids(1000, ROWS - 1000));
    }
    assertThat(receivedByAggregator() - before).isGreaterThan(ROWS * 4000L / 10);
  }

  private long receivedByAggregator() {
    return cluster.nodes.getFirst().node().stats().receivedBytes();
  }

  private Plan wideRows() {
    Expression wide = new Expression.Literal(Value.of("x".repeat(4000)), SqlType.varchar(4000));
    return new Plan.Project(scan(table), List.of(call("+", ID, number(1000)), wide));
  }

  @Test
  void theWarningsOfSendersAreCountedOnceEach() {
    drain(gather(statement, joinTo(project(call("%", ID, number(0)))), context));
    assertThat(context.warnings().count()).isEqualTo(ROWS);
  }

  @Test
  void cancellingStopsSendersAndReceivers() {
    Plan everyPair =
        new Plan.HashJoin(
            new Plan.Exchange(new Plan.Gather(wideRows()), List.of(ID)),
            new Plan.Exchange(new Plan.Gather(scan(table)), List.of()),
            Plan.Preserved.NEITHER,
            List.of(),
            List.of(),
            List.of(0, 1));
    try (ResultStream result = gather(statement, everyPair, context)) {
      assertThat(result.next()).isNotNull();
      context.cancel();
      SimulatedCluster.awaitThat(() -> runningFragments() == 0);
      assertFails(ErrorCode.INTERRUPTED, "interrupted", result::next);
    }
  }

  private int runningFragments() {
    return cluster.nodes.stream().mapToInt(node -> node.node().runningFragments()).sum();
  }

  @Test
  void aLostSenderGivesAnErrorAndNeverFewerRows() {
    Plan received = new Plan.Exchange(new Plan.Gather(wideRows()), List.of(ID));
    try (ResultStream result =
        gather(
            statement,
            new Plan.Project(
                received, List.of(ID, new Expression.ColumnRef(1, SqlType.varchar(4000)))),
            context)) {
      assertThat(result.next()).isNotNull();
      cluster.nodes.getLast().powerOff();
      assertFails(ErrorCode.NODE_UNAVAILABLE, "unavailable", () -> drain(result));
    }
  }

  @Test
  void anErrorInAnInputReachesTheReader() {
    Plan sent = project(call("+", ID, number(Long.MAX_VALUE)));
    try (ResultStream result = gather(statement, joinTo(sent), context)) {
      assertFails(
          ErrorCode.VALUE_OUT_OF_RANGE, "BIGINT value is out of range", () -> drain(result));
    }
  }

  @Test
  void warningsAreCountedOnceEach() {
    drain(gather(statement, project(call("%", ID, number(0))), context));
    assertThat(context.warnings().count()).isEqualTo(ROWS);
    assertThat(context.warnings().entries())
        .hasSize(Warnings.MAX_KEPT)
        .containsOnly(
            new Warnings.Entry(
                Warnings.Level.WARNING, ErrorCode.DIVISION_BY_ZERO, "Division by 0"));
  }

  @Test
  void anErrorOnALeafReachesTheReader() {
    try (ResultStream result =
        gather(statement, project(call("+", ID, number(Long.MAX_VALUE))), context)) {
      assertFails(
          ErrorCode.VALUE_OUT_OF_RANGE, "BIGINT value is out of range", () -> drain(result));
    }
  }

  @Test
  void theProfilesOfAllLeavesAddUp() {
    ResultStream result = gather(statement, scan(table), context);
    drain(result);
    assertThat(result.profile().inputs())
        .extracting(OperatorProfile::rows)
        .containsExactly((long) ROWS);
  }

  @Test
  void aReaderThatStopsEarlyHasAProfile() {
    try (ResultStream result = gather(statement, project(ID), context)) {
      int rows = requireNonNull(result.next()).size();
      assertThat(result.profile().inputs().getFirst().rows()).isEqualTo(rows);
    }
  }

  @Test
  void cancellingStopsLeavesThatWaitForCredit() {
    cluster.aggregator().optimize(table, OptimizeMode.FLUSH);
    Expression wide = new Expression.Literal(Value.of("x".repeat(8000)), SqlType.varchar(8000));
    try (ResultStream result = gather(statement, project(wide), context)) {
      assertThat(result.next()).isNotNull();
      context.cancel();
      assertFails(ErrorCode.INTERRUPTED, "interrupted", result::next);
    }
    transaction.close();
    cluster.aggregator().truncate(new TableName(table.database(), table.name()));
    SimulatedCluster.awaitThat(() ->
        cluster.nodes.stream()
            .flatMap(node -> node.disk.openHandles().stream())
            .noneMatch(handle -> handle.startsWith("mapping")));
  }

  @Test
  void oneLongStringInManyRowsTravelsInSmallBatches() {
    SqlType text = SqlType.varchar(50_000);
    Expression constant = new Expression.Literal(Value.of("x".repeat(50_000)), text);
    try (SimulatedCluster oneLeaf = new SimulatedCluster(1, Role.AGGREGATOR, 1)) {
      TableSchema numbers = oneLeaf.createTable();
      oneLeaf.insert(numbers, 0, 400);
      Plan sorted = new Plan.Sort(SimulatedCluster.scan(numbers), List.of(SortColumn.ascending(0)));
      try (Transaction transaction = oneLeaf.begin();
          StatementScope statement = transaction.startStatement();
          QueryContext context = oneLeaf.newContext(false);
          ResultStream result =
              SimulatedCluster.gather(
                  statement, new Plan.Project(sorted, List.of(constant)), context)) {
        int rows = 0;
        for (Batch batch = result.next(); batch != null; batch = result.next()) {
          assertThat(batch.sizeBytes()).isLessThanOrEqualTo(4 << 20);
          rows += batch.size();
        }
        assertThat(rows).isEqualTo(400);
      }
    }
  }
}
