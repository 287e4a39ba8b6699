package io.teraleaf.sql.plan;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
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

  /**
   * Gives the keys and then the calls. Without keys it gives exactly one row.
   *
   * @param partial whether another aggregate combines its rows, so that it may give a group twice
   */
  record Aggregate(Plan input, List<Expression> keys, List<AggregateCall> calls, boolean partial)
      implements Unary {
    public Aggregate(Plan input, List<Expression> keys, List<AggregateCall> calls) {
      this(input, keys, calls, false);
    }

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

  /** Adds a column for each call. The order of its rows is its own. */
  record Window(Plan input, List<Integer> partition, List<SortColumn> order, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<SqlType> types() {
      return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type)).toList();
    }
  }

  /** Gives each row once for each projection. All of those have the same types. */
  record Expand(Plan input, List<List<Expression>> projections) implements Unary {
    @Override
    public List<SqlType> types() {
      return projections.getFirst().stream().map(Expression::type).toList();
    }
  }

  /** All rows of inputs that have the same types. */
  record Union(List<Plan> inputs) implements Plan {
    @Override
    public List<SqlType> types() {
      return inputs.getFirst().types();
    }
  }

  /**
   * The anchor's rows, and then the step's, round after round until one gives no row.
   *
   * @param step its values are converted to the anchor's types as if they were stored
   * @param distinct whether a row that was given before is dropped
   * @param names those of the columns, for the errors of that conversion
   * @param maxRounds a constant; running the step more often is an error
   */
  record Recursive(
      int id, Plan anchor, Plan step, boolean distinct, List<String> names, Expression maxRounds)
      implements Plan {
    public Recursive withInputs(Plan newAnchor, Plan newStep) {
      return new Recursive(id, newAnchor, newStep, distinct, names, maxRounds);
    }

    @Override
    public List<SqlType> types() {
      return anchor.types();
    }
  }

  /** Within the step of the {@link Recursive} of this id, the rows of the round before. */
  record Previous(int id, List<SqlType> types) implements Plan {}

  /** Rows that are worked out once for a statement, however often this id occurs in it. */
  record Shared(int id, Plan input) implements Unary {}

  /**
   * Joins each row with the rows that a subquery gives for it. The subquery reads the row through
   * {@link Expression.OuterRef}s that have this correlation's number.
   *
   * @param kind any but FULL
   * @param test as in a {@link Join}
   */
  record Apply(Plan input, Plan subquery, int correlation, JoinKind kind, List<Expression> test)
      implements Plan {
    @Override
    public List<SqlType> types() {
      return kind.columns(input.types(), subquery.types(), SqlType.BOOLEAN);
    }
  }

  /**
   * Pairs the rows that pass every condition, as bound. The optimizer replaces it with a {@link
   * HashJoin}. Its expressions refer to the left columns followed by the right ones.
   *
   * @param test only for MARK: the terms of an AND, of which there may be none
   */
  record Join(
      Plan left, Plan right, List<Expression> conditions, JoinKind kind, List<Expression> test)
      implements Plan {
    public Join(Plan left, Plan right, List<Expression> conditions, JoinKind kind) {
      this(left, right, conditions, kind, List.of());
    }

    @Override
    public List<SqlType> types() {
      return kind.columns(left.types(), right.types(), SqlType.BOOLEAN);
    }
  }

  /**
   * Pairs the rows whose keys are equal and that pass the residual conditions. Without keys, every
   * pair is tried. The side that is expected to be smaller is {@code build}.
   *
   * @param residual these, and the test, refer to the probe's columns followed by the build's
   * @param test as in a {@link Join}
   * @param columns those of that list which it gives; the one after its end is the mark
   */
  record HashJoin(
      Plan probe,
      Plan build,
      JoinKind kind,
      Preserved preserved,
      List<JoinKey> keys,
      List<Expression> residual,
      List<Expression> test,
      List<Integer> columns)
      implements Plan {
    /** An inner or an outer join. */
    public HashJoin(
        Plan probe,
        Plan build,
        Preserved preserved,
        List<JoinKey> keys,
        List<Expression> residual,
        List<Integer> columns) {
      this(probe, build, preserved.plainKind(), preserved, keys, residual, List.of(), columns);
    }

    @Override
    public List<SqlType> types() {
      List<SqlType> all = new ArrayList<>(probe.types());
      all.addAll(build.types());
      all.add(SqlType.BOOLEAN);
      return Lists.pick(all, columns);
    }

    public boolean keepsUnmatchedProbe() {
      return preserved != Preserved.BUILD && kind.keepsUnmatchedLeft();
    }

    public boolean keepsUnmatchedBuild() {
      return preserved != Preserved.PROBE && kind.keepsUnmatchedLeft();
    }

    /** The same rows and columns, with the two sides in each other's roles. */
    public HashJoin flipped() {
      int probeWidth = Plans.width(probe);
      int buildWidth = Plans.width(build);
      IntUnaryOperator moved =
          column ->
              column < probeWidth
                  ? column + buildWidth
                  : column < probeWidth + buildWidth ? column - probeWidth : column;
      return new HashJoin(
          /* probe= */ build,
          /* build= */ probe,
          kind,
          switch (preserved) {
            case NEITHER, BOTH -> preserved;
            case PROBE -> Preserved.BUILD;
            case BUILD -> Preserved.PROBE;
          },
          keys.stream()
              .map(key -> new JoinKey(/* probe= */ key.build, /* build= */ key.probe, key.nullSafe))
              .toList(),
          residual.stream().map(condition -> Plans.renumbered(condition, moved)).toList(),
          test.stream().map(term -> Plans.renumbered(term, moved)).toList(),
          columns.stream().map(moved::applyAsInt).toList());
    }

    public HashJoin withInputs(Plan newProbe, Plan newBuild) {
      return new HashJoin(newProbe, newBuild, kind, preserved, keys, residual, test, columns);
    }

    public HashJoin withColumns(List<Integer> newColumns) {
      return new HashJoin(probe, build, kind, preserved, keys, residual, test, newColumns);
    }
  }

  /** The side that is the left one of a join's kind: neither for INNER, and both for FULL. */
  enum Preserved {
    NEITHER,
    PROBE,
    BUILD,
    BOTH;

    private JoinKind plainKind() {
      return switch (this) {
        case NEITHER -> JoinKind.INNER;
        case PROBE, BUILD -> JoinKind.LEFT;
        case BOTH -> JoinKind.FULL;
      };
    }
  }

  /** An expression over each side, of one representation. NULLs match only if it is null-safe. */
  record JoinKey(Expression probe, Expression build, boolean nullSafe) {}

  /** Runs its input, a fragment, on the leaves that hold the tables which it scans. */
  record Gather(Plan input) implements Unary {}

  /**
   * Within a fragment, rows that come from elsewhere: straight from the leaves if its input is a
   * Gather, and else from the aggregator. Each goes to the leaf that owns the hash of its keys or,
   * without keys, to every leaf.
   */
  record Exchange(Plan input, List<Expression> keys) implements Unary {}

  /** What a leaf sees of an {@link Exchange}: the fragment's input of this number. */
  record Receive(int input, List<SqlType> types) implements Plan {}
}
