package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.CommonTable;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.TableNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The names that WITH clauses have brought into view at the present place of a statement. */
final class CommonTableNames {
  private static final int MAX_COMMON_TABLES = 256;

  private final List<CommonTable> visible = new ArrayList<>();
  private int defined;

  /** Builds something that may name the tables of a WITH clause, which it is given. */
  <T> T within(
      SqlParser.WithContext with, QueryBuilder queries, Function<List<CommonTable>, T> build) {
    int outside = visible.size();
    for (SqlParser.CommonTableContext definition : with.commonTable()) {
      CommonTable table =
          new CommonTable(
              Source.name(definition.name), QueryBuilder.names(definition.columnNames()));
      check(table.name(), visible.subList(outside, visible.size()));
      define(table, with.recursive != null, () -> queries.query(definition.queryExpression()));
    }
    T built = build.apply(List.copyOf(visible.subList(outside, visible.size())));
    visible.subList(outside, visible.size()).clear();
    return built;
  }

  private void check(String name, List<CommonTable> siblings) {
    if (++defined > MAX_COMMON_TABLES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "The statement has more than " + MAX_COMMON_TABLES + " common table expressions");
    }
    if (siblings.stream().anyMatch(sibling -> sibling.name().equals(name))) {
      throw new SqlException(ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + name + "'");
    }
  }

  private void define(CommonTable table, boolean seesItself, Supplier<QueryExpression> build) {
    int[] readersBefore = visible.stream().mapToInt(CommonTable::readers).toArray();
    if (seesItself) {
      visible.add(table);
    }
    QueryExpression query = build.get();
    table.define(
        query,
        IntStream.range(0, readersBefore.length)
            .filter(index -> visible.get(index).readers() > readersBefore[index])
            .mapToObj(visible::get)
            .toList());
    if (!seesItself) {
      visible.add(table);
    }
  }

  /** The common table that a name means, which then counts one more reader. */
  Optional<CommonTable> read(TableNode name) {
    if (name.database() == null) {
      for (CommonTable table : visible.reversed()) {
        if (table.name().equals(name.name())) {
          table.addReader();
          return Optional.of(table);
        }
      }
    }
    return Optional.empty();
  }
}
