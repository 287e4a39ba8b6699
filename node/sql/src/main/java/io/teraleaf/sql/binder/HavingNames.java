package io.teraleaf.sql.binder;

import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** In HAVING, a name is first a column of GROUP BY, then a selected item, then any column. */
final class HavingNames implements Names {
  static final String CLAUSE = "having clause";

  private final Scope scope;
  private final SelectList selected;
  private final List<Expression> keys;
  private @Nullable ColumnName unselected;

  HavingNames(Scope scope, SelectList selected, List<Expression> keys) {
    this.scope = scope;
    this.selected = selected;
    this.keys = keys;
  }

  @Override
  public Expression column(ColumnName name) {
    List<Expression> grouped =
        scope.named(name).stream().map(Scope.Field::value).filter(keys::contains).toList();
    if (grouped.size() > 1) {
      throw Scope.ambiguousColumn(name.toString(), CLAUSE);
    }
    return grouped.stream()
        .findFirst()
        .or(() -> selected.byName(name, CLAUSE).map(SelectList.Item::value))
        .orElseGet(() -> tableColumn(name));
  }

  private Expression tableColumn(ColumnName name) {
    Expression column = scope.resolve(name, CLAUSE);
    if (unselected == null
        && !(column instanceof Expression.OuterRef)
        && !selected.values().contains(column)) {
      unselected = name;
    }
    return column;
  }

  /** Without groups, HAVING sees only what is selected. */
  void requireAllSelected() {
    if (unselected != null) {
      throw Scope.unknownColumn(unselected.toString(), CLAUSE);
    }
  }
}
