package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.SystemTable;
import io.teraleaf.sql.text.LiteralReading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bound select list, and the ways in which other clauses name its items. */
final class SelectList {
  /** An item; {@code field} is set where it is a plain column. */
  record Item(String name, Expression value, Scope.@Nullable Field field) {}

  private final BindingContext context;
  private final Scope scope;
  private final List<Item> items = new ArrayList<>();
  private boolean complete;

  SelectList(BindingContext context, Scope scope) {
    this.context = context;
    this.scope = scope;
  }

  static void checkWidth(int columns) {
    if (columns > TableSchema.MAX_COLUMNS) {
      throw new SqlException(
          ErrorCode.TOO_MANY_COLUMNS, "Too many columns: the limit is " + TableSchema.MAX_COLUMNS);
    }
  }

  void bind(List<QueryNode.Item> nodes, Aggregates aggregates) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, new ItemNames()).withAggregates(aggregates);
    for (QueryNode.Item node : nodes) {
      switch (node) {
        case QueryNode.AllColumns all -> addColumnsOf(all);
        case QueryNode.Named named -> {
          Expression value = context.checked(context.shared(binder.bind(named.expression())));
          Scope.Field field =
              named.expression() instanceof ColumnName column
                  ? scope.find(column).orElse(null)
                  : null;
          items.add(new Item(heading(named, field), value, field));
        }
      }
      checkWidth(items.size());
    }
    complete = true;
  }

  /** Programs that read rows by heading rely on MySQL's capitals for information_schema. */
  private static String heading(QueryNode.Named item, Scope.@Nullable Field field) {
    return field != null && !item.aliased() && SystemTable.isDatabase(field.database())
        ? field.column().name()
        : item.name();
  }

  private void addColumnsOf(QueryNode.AllColumns star) {
    TableNode table = star.table();
    List<Scope.Field> fields = scope.starred(table);
    if (fields.isEmpty()) {
      throw table == null
          ? new SqlException(ErrorCode.NO_TABLES_USED, "No tables used")
          : new SqlException(ErrorCode.UNKNOWN_TABLE, "Unknown table '" + table.name() + "'");
    }
    context.views().noteStar(star, fields);
    fields.forEach(
        field -> items.add(new Item(field.column().name(), context.counted(field.value()), field)));
  }

  List<Item> items() {
    return items;
  }

  List<Expression> values() {
    return items.stream().map(Item::value).toList();
  }

  /** The item that a key of GROUP BY or ORDER BY gives the position of, if it is an integer. */
  Optional<Item> byOrdinal(ExpressionNode key, String clause) {
    return atPosition(items, key, clause);
  }

  static boolean isPosition(ExpressionNode key) {
    return key instanceof Constant constant
        && constant.position() != Constant.FIXED
        && constant.reading() == LiteralReading.PLAIN
        && constant.written().type().isInteger();
  }

  static <T> Optional<T> atPosition(List<T> items, ExpressionNode key, String clause) {
    if (!(key instanceof Constant constant) || !isPosition(key)) {
      return Optional.empty();
    }
    if (constant.written().value() instanceof Value.OfLong(long ordinal)
        && ordinal >= 1
        && ordinal <= items.size()) {
      return Optional.of(items.get((int) ordinal - 1));
    }
    throw Scope.unknownColumn(
        ValueText.of(constant.written().type(), constant.written().value()), clause);
  }

  /** The item of this name. Items cannot name one another. */
  Optional<Item> byName(ColumnName name, String clause) {
    return complete ? boundSoFar(name, clause) : Optional.empty();
  }

  private Optional<Item> boundSoFar(ColumnName name, String clause) {
    if (name.table() != null) {
      return Optional.empty();
    }
    List<Item> named =
        items.stream().filter(item -> item.name.equalsIgnoreCase(name.name())).toList();
    if (named.stream().anyMatch(item -> !item.value.equals(named.getFirst().value))) {
      throw Scope.ambiguousColumn(name.toString(), clause);
    }
    return named.stream().findFirst();
  }

  /** A name is a column of the table if there is one, and otherwise an item. */
  Names columnsThenItems(String clause) {
    return name -> {
      Optional<Item> item = scope.find(name).isPresent() ? Optional.empty() : byName(name, clause);
      return item.map(Item::value).orElseGet(() -> scope.resolve(name, clause));
    };
  }

  /** Only a subquery in an item can name the items before it. */
  private final class ItemNames implements Names {
    private static final String CLAUSE = "field list";

    @Override
    public Expression column(ColumnName name) {
      return scope.resolve(name, CLAUSE);
    }

    @Override
    public Expression columnForSubquery(ColumnName name) {
      Optional<Item> item =
          scope.named(name).isEmpty() ? boundSoFar(name, CLAUSE) : Optional.empty();
      return item.map(Item::value).orElseGet(() -> column(name));
    }
  }
}
