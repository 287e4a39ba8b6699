package io.teraleaf.sql.binder;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.CommonTable;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The common tables of a statement. Each is bound once, when it is first read, and its plan is then
 * put in the place of each reader, where the optimizer can fit it to that reader.
 */
final class CommonTables {
  /** A table's rows, and what each further use adds to the statement. */
  private record Known(QueryBinder.Bound rows, int queries, long parts) {}

  private final BindingContext context;
  private final Map<CommonTable, QueryBinder> binders = new HashMap<>();
  private final Map<CommonTable, Known> known = new HashMap<>();
  private final Map<CommonTable, RecursionBinder> unfinished = new HashMap<>();

  CommonTables(BindingContext context) {
    this.context = context;
  }

  /** Tables that are not declared belong to the statement as a whole. */
  void declare(List<CommonTable> tables, QueryBinder binder) {
    for (CommonTable table : tables) {
      binders.put(table, binder);
      known.remove(table);
    }
  }

  /** A table's rows for a reader, which may be in a subquery of the query that defines it. */
  QueryBinder.Bound read(CommonTable table, @Nullable OuterQuery aroundReader) {
    RecursionBinder recursion = unfinished.get(table);
    if (recursion != null) {
      return recursion.previousRows();
    }
    Known bound = bound(table);
    context.countQueries(bound.queries);
    context.countParts(bound.parts);
    OuterQuery aroundTable = binder(table).outer();
    return aroundTable == null || aroundReader == null || !aroundTable.isReadBy(bound.rows.plan())
        ? bound.rows
        : new QueryBinder.Bound(
            aroundReader.adopt(bound.rows.plan(), aroundTable), bound.rows.columns());
  }

  private QueryBinder binder(CommonTable table) {
    return binders.computeIfAbsent(table, _ -> new QueryBinder(context));
  }

  private Known bound(CommonTable table) {
    Known bound = known.get(table);
    if (bound == null) {
      // Done first, a long chain of tables takes little stack.
      for (CommonTable source : table.sources()) {
        if (!unfinished.containsKey(source)) {
          var _ = bound(source);
        }
      }
      int queries = context.queries();
      long parts = context.boundSize();
      QueryBinder.Bound rows = bind(table);
      bound =
          new Known(
              new QueryBinder.Bound(once(table, rows.plan()), rows.columns()),
              context.queries() - queries,
              context.boundSize() - parts);
      context.countQueries(-bound.queries);
      context.countParts(-bound.parts);
      known.put(table, bound);
    }
    return bound;
  }

  private QueryBinder.Bound bind(CommonTable table) {
    if (!table.isRecursive()) {
      return binder(table).bind(table.query()).renamed(table.columnNames());
    }
    RecursionBinder recursion = new RecursionBinder(context, binder(table), table);
    unfinished.put(table, recursion);
    QueryBinder.Bound rows = recursion.bind();
    unfinished.remove(table);
    return rows;
  }

  /** All readers must see the same rows, also where working them out again could give others. */
  private Plan once(CommonTable table, Plan plan) {
    boolean random = !OuterRefs.decideResult(plan);
    OuterQuery around = binder(table).outer();
    if (around != null && around.isReadBy(plan)) {
      if (random && table.readers() > 1) {
        throw SqlException.notSupported(
            "reading a common table twice that has both random values and outer columns");
      }
      return plan;
    }
    return random || (table.readers() > 1 && isWorthSharing(plan))
        ? new Plan.Shared(context.newNumber(), plan)
        : plan;
  }

  /** Ties and the rounding of sums depend on the order of rows; a recursion is merely slow. */
  private static boolean isWorthSharing(Plan plan) {
    return switch (plan) {
      case Plan.Shared _ -> false;
      case Plan.Limit _, Plan.Window _, Plan.Recursive _ -> true;
      case Plan.Aggregate aggregate
          when aggregate.calls().stream().anyMatch(CommonTables::dependsOnOrder) ->
          true;
      default -> Plans.inputsOf(plan).stream().anyMatch(CommonTables::isWorthSharing);
    };
  }

  private static boolean dependsOnOrder(AggregateCall call) {
    return switch (call.kind()) {
      case COUNT, MIN, MAX -> false;
      case SUM -> call.type().isFloating();
      default -> true;
    };
  }
}
