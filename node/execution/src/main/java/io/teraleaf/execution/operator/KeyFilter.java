package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.scan.JoinFilter;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Word from a join that it has no use for a row whose keys equal no row of {@code values}.
 *
 * @param keys each is one column of the operator that is told, or a harmless conversion of one
 */
record KeyFilter(List<Expression> keys, Batch values) {
  /** Whether it keeps all rows of a group or none. Another collation could tell them apart. */
  static boolean keepsGroupsWhole(Expression key) {
    return key instanceof Expression.ColumnRef || Conditions.treatsEqualsAlike(key);
  }

  /** Tells an operator of those keys that are still of that form once rewritten for it. */
  void tell(Consumer<KeyFilter> operator, Function<Expression, @Nullable Expression> rewrite) {
    List<Expression> kept = new ArrayList<>();
    List<ColumnVector> keptValues = new ArrayList<>();
    for (int index = 0; index < keys.size(); index++) {
      Expression key = rewrite.apply(keys.get(index));
      if (key != null && JoinFilter.accepts(key)) {
        kept.add(key);
        keptValues.add(values.column(index));
      }
    }
    if (!kept.isEmpty()) {
      operator.accept(new KeyFilter(kept, new Batch(keptValues, values.size())));
    }
  }
}
