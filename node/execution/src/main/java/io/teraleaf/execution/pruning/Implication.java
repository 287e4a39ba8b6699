package io.teraleaf.execution.pruning;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the conditions of one run of a scan have to do with those of its table's partial indexes.
 */
public final class Implication {
  private final TableSchema table;
  private final List<Expression> conditions;
  private final QueryContext context;

  /** One for each condition; made only if the table has a partial index. */
  private @Nullable List<Formula> formulas;

  public Implication(TableSchema table, List<Expression> conditions, QueryContext context) {
    this.table = table;
    this.conditions = conditions;
    this.context = context;
  }

  /** Whether every row that the scan wants is proven to be inside. */
  public boolean staysInside(IndexCondition index) {
    return exclusive(new Formula.All(formulas()), IndexConditions.formulaOf(index).negated());
  }

  /** Whether no row that the scan wants can be inside. */
  boolean staysOutside(IndexCondition index) {
    return exclusive(new Formula.All(formulas()), IndexConditions.formulaOf(index));
  }

  /** Those of the scan's conditions that every row inside meets. */
  public List<Expression> metInside(IndexCondition index) {
    Formula inside = IndexConditions.formulaOf(index);
    List<Expression> met = new ArrayList<>();
    for (int place = 0; place < conditions.size(); place++) {
      if (exclusive(inside, formulas().get(place).negated())) {
        met.add(conditions.get(place));
      }
    }
    return met;
  }

  private boolean exclusive(Formula first, Formula second) {
    return Solver.excludeEachOther(
        first,
        second,
        subject ->
            subject.expression() instanceof Expression.ColumnRef column
                    && column.index() != RowIds.COLUMN
                    && !table.columns().get(column.index()).nullable()
                ? Intervals.NOT_NULL
                : Intervals.ALL);
  }

  private List<Formula> formulas() {
    if (formulas == null) {
      formulas =
          conditions.stream()
              .map(new Formulas(context.bindings(), context::peek)::whereTrue)
              .toList();
    }
    return formulas;
  }
}
