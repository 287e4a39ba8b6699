package io.teraleaf.sql.plan;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.IntUnaryOperator;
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

  /**
   * Locks the stored rows behind its input's first {@code count} rows, not counting those that the
   * policy skips, and gives nothing until it has all of these locks.
   */
  record Lock(Plan input, List<Locked> tables, long count) implements Unary {}

  /** A table to lock rows of, and the input's column with their ids. A NULL stands for no row. */
  record Locked(TableSchema table, int column, LockPolicy policy) {
    public Locked at(int newColumn) {
      return new Locked(table, newColumn, policy);
    }
  }

  /**
   * Rows of two inputs that pass every condition, as bound. The optimizer replaces it with a {@link
   * HashJoin}. It gives the left columns and then the right ones, which the conditions refer to.
   *
   * @param outer whether a left row without a partner is given too, with NULLs
   */
  record Join(Plan left, Plan right, List<Expression> conditions, boolean outer) implements Plan {
    @Override
    public List<SqlType> types() {
      return Stream.concat(left.types().stream(), right.types().stream()).toList();
    }
  }

  /**
   * Pairs the rows whose keys are equal and that pass the residual conditions. Without keys, every
   * pair is tried. The side that is expected to be smaller is {@code build}.
   *
   * @param residual these refer to the probe's columns followed by the build's
   * @param columns those of that list which it gives
   */
  record HashJoin(
      Plan probe,
      Plan build,
      Preserved preserved,
      List<JoinKey> keys,
      List<Expression> residual,
      List<Integer> columns)
      implements Plan {
    @Override
    public List<SqlType> types() {
      List<SqlType> both = Stream.concat(probe.types().stream(), build.types().stream()).toList();
      return columns.stream().map(both::get).toList();
    }

    /** The same rows and columns, with the two sides in each other's roles. */
    public HashJoin flipped() {
      int probeWidth = probe.types().size();
      int buildWidth = build.types().size();
      IntUnaryOperator moved =
          column -> column < probeWidth ? column + buildWidth : column - probeWidth;
      return new HashJoin(
          /* probe= */ build,
          /* build= */ probe,
          switch (preserved) {
            case NEITHER -> Preserved.NEITHER;
            case PROBE -> Preserved.BUILD;
            case BUILD -> Preserved.PROBE;
          },
          keys.stream()
              .map(key -> new JoinKey(/* probe= */ key.build, /* build= */ key.probe, key.nullSafe))
              .toList(),
          residual.stream().map(condition -> Plans.renumbered(condition, moved)).toList(),
          columns.stream().map(moved::applyAsInt).toList());
    }

    public HashJoin withInputs(Plan newProbe, Plan newBuild) {
      return new HashJoin(newProbe, newBuild, preserved, keys, residual, columns);
    }
  }

  /** The side of a join whose rows are given, with NULLs, even when they have no partner. */
  enum Preserved {
    NEITHER,
    PROBE,
    BUILD
  }

  /** An expression over each side, of one representation. NULLs match only if it is null-safe. */
  record JoinKey(Expression probe, Expression build, boolean nullSafe) {}

  /** Runs its input, a fragment, on the leaves that hold the tables which it scans. */
  record Gather(Plan input) implements Unary {}

  /**
   * Within a fragment, rows that the aggregator works out and sends. Each goes to the leaf that
   * owns the hash of its keys or, without keys, to every leaf.
   */
  record Exchange(Plan input, List<Expression> keys) implements Unary {}

  /** What a leaf sees of an {@link Exchange}: the fragment's input of this number. */
  record Receive(int input, List<SqlType> types) implements Plan {}
}
