package io.teraleaf.sql.ast;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT. */
public record QueryNode(
    boolean distinct,
    List<Item> items,
    @Nullable From from,
    @Nullable ExpressionNode where,
    List<ExpressionNode> groupBy,
    boolean rollup,
    @Nullable ExpressionNode having,
    List<WindowNode> windows,
    List<Ordering> orderBy,
    @Nullable Range limit,
    List<Locking> locking)
    implements QueryExpression {

  /** The most tables in a FROM clause, with those of its derived tables. */
  public static final int MAX_TABLES = 64;

  /** {@code SELECT *}, from a clause or from rows that the binder is given. */
  public static QueryNode selectingAll(@Nullable From from) {
    return new QueryNode(
        false,
        List.of(new AllColumns(null)),
        from,
        null,
        List.of(),
        false,
        null,
        List.of(),
        List.of(),
        null,
        List.of());
  }

  public QueryNode withEnding(
      List<Ordering> newOrder, @Nullable Range newLimit, List<Locking> newLocking) {
    return new QueryNode(
        distinct,
        items,
        from,
        where,
        groupBy,
        rollup,
        having,
        windows,
        newOrder,
        newLimit,
        newLocking);
  }

  public static SqlException tooManyTables() {
    return new SqlException(
        ErrorCode.TOO_MANY_TABLES, "Too many tables; a join can use at most " + MAX_TABLES);
  }

  /** An entry of the select list. */
  public sealed interface Item {}

  /** A {@code *}, and the range of the text that spells it, which is empty if none does. */
  public record AllColumns(@Nullable TableNode table, int start, int end) implements Item {
    public AllColumns(@Nullable TableNode table) {
      this(table, 0, 0);
    }
  }

  /** An expression with its alias, or else the name that MySQL would give it. */
  public record Named(ExpressionNode expression, String name, boolean aliased) implements Item {}

  /** What FROM names. */
  public sealed interface From {
    /** Its stored and derived tables, in the order of the text. */
    default Stream<From> tables() {
      return this instanceof JoinedTables join
          ? Stream.concat(join.left.tables(), join.right.tables())
          : Stream.of(this);
    }
  }

  /** A table, and the indexes that its hints name. */
  public record StoredTable(TableNode table, String alias, List<String> hintedIndexes)
      implements From {}

  /**
   * With no {@code columnNames}, the query's own names hold.
   *
   * @param lateral whether it may name the columns of the tables before it
   */
  public record DerivedTable(
      QueryExpression query, String alias, List<String> columnNames, boolean lateral)
      implements From {}

  public record JoinedTables(From left, From right, JoinKind kind, Match match) implements From {}

  public enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** Which rows a join pairs. */
  public sealed interface Match {}

  public record On(ExpressionNode condition) implements Match {}

  /** With no columns, every row goes with every other. */
  public record Using(List<String> columns) implements Match {}

  public record Natural() implements Match {}

  /** A FOR UPDATE or its like. Without {@code tables}, it is for all. */
  public record Locking(List<TableNode> tables, LockPolicy policy) {}

  public record Ordering(ExpressionNode key, boolean descending) {}

  /** A LIMIT; numbers above the greatest long are cut to it. */
  public record Range(long offset, long count) {}
}
