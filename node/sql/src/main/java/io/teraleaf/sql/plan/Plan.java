package io.teraleaf.sql.plan;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.stream.Stream;

/** A tree of operators. Expressions refer to the columns of their operator's input by position. */
public sealed interface Plan {
  List<SqlType> types();

  /** Rows of constants; {@code SELECT 1} projects one row of no columns. */
  record Values(List<SqlType> types, List<List<Expression>> rows) implements Plan {}

  /**
   * The rows of a table on one leaf that pass every condition.
   *
   * @param columns the table's columns that it gives; {@link RowIds#COLUMN} may be among them
   * @param conditions these refer to the table's columns, not to those given
   */
  record Scan(TableSchema table, List<Integer> columns, List<Expression> conditions)
      implements Plan {
    @Override
    public List<SqlType> types() {
      return columns.stream()
          .map(column -> column == RowIds.COLUMN ? RowIds.TYPE : table.columns().get(column).type())
          .toList();
    }
  }

  /** An operator with one input, whose columns it keeps unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<SqlType> types() {
      return input().types();
    }
  }

  record Filter(Plan input, Expression condition) implements Unary {}

  record Project(Plan input, List<Expression> outputs) implements Unary {
    @Override
    public List<SqlType> types() {
      return outputs.stream().map(Expression::type).toList();
    }
  }

  /** Gives the keys and then the calls. Without keys it gives exactly one row. */
  record Aggregate(Plan input, List<Expression> keys, List<AggregateCall> calls) implements Unary {
    @Override
    public List<SqlType> types() {
      return Stream.concat(
              keys.stream().map(Expression::type), calls.stream().map(AggregateCall::type))
          .toList();
    }
  }

  record Sort(Plan input, List<SortColumn> keys) implements Unary {}

  /** The first {@code count} rows in order. */
  record TopN(Plan input, List<SortColumn> keys, long count) implements Unary {}

  record Limit(Plan input, long offset, long count) implements Unary {}

  /** Runs its input, a fragment with one scan, on every leaf that holds the table. */
  record Gather(Plan input) implements Unary {}
}
