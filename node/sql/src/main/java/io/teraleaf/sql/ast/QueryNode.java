package io.teraleaf.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SELECT. */
public record QueryNode(
    boolean distinct,
    List<Item> items,
    @Nullable From from,
    @Nullable ExpressionNode where,
    List<ExpressionNode> groupBy,
    @Nullable ExpressionNode having,
    List<Ordering> orderBy,
    @Nullable Range limit) {
  /** An entry of the select list. */
  public sealed interface Item {}

  public record AllColumns(@Nullable TableNode table) implements Item {}

  /** An expression with its alias, or else the name that MySQL would give it. */
  public record Named(ExpressionNode expression, String name) implements Item {}

  /** What FROM names. */
  public sealed interface From {}

  public record StoredTable(TableNode table, String alias) implements From {}

  /** With no {@code columnNames}, the query's own names hold. */
  public record DerivedTable(QueryNode query, String alias, List<String> columnNames)
      implements From {}

  public record Ordering(ExpressionNode key, boolean descending) {}

  /** A LIMIT; numbers above the greatest long are cut to it. */
  public record Range(long offset, long count) {}
}
