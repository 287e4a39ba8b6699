package io.teraleaf.sql.values;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Query;
import java.util.List;
import java.util.Optional;

/** Plans the cells of one VALUES list that are not literals. */
public interface ExpressionCells {
  /** Takes no cell. */
  ExpressionCells NONE =
      new ExpressionCells() {
        @Override
        public Optional<Expression> bind(String text, TableSchema table, SqlType target) {
          return Optional.empty();
        }

        @Override
        public List<Query.Subquery> subqueries() {
          return List.of();
        }
      };

  /** Gives nothing if the whole statement should go to the grammar. */
  Optional<Expression> bind(String text, TableSchema table, SqlType target);

  /** Those that the cells so far use. */
  List<Query.Subquery> subqueries();
}
