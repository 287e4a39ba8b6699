package io.teraleaf.execution.compiler;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.When;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Seeded numeric expressions, and rows for them with NULLs and extreme values. */
final class RandomExpressions {
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.INT,
          SqlType.BIGINT,
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(6, 2),
          SqlType.decimal(18, 4),
          SqlType.decimal(38, 6),
          SqlType.DOUBLE);
  private static final List<String> OPERATORS =
      List.of("+", "-", "*", "/", "div", "%", "+", "*", "coalesce", "greatest", "nullif");
  private static final List<String> FUNCTIONS = List.of("negate", "abs", "floor", "ln");

  private final Random random;
  private final Functions functions = new Functions();
  private final List<Value> parameters = new ArrayList<>();

  RandomExpressions(long seed) {
    random = new Random(seed);
  }

  List<Value> parameters() {
    return parameters;
  }

  Expression expression(int depth) {
    if (depth == 0) {
      return leaf();
    }
    Supplier<Expression> part = () -> expression(random.nextInt(4) == 0 ? 0 : depth - 1);
    Supplier<Expression> condition = () -> Coercions.condition(part.get());
    return switch (random.nextInt(14)) {
      case 0, 1 ->
          Coercions.compare(any(List.of(ComparisonOperator.values())), part.get(), part.get());
      case 2 -> new And(List.of(condition.get(), condition.get()));
      case 3 -> new Or(List.of(condition.get(), condition.get(), condition.get()));
      case 4 -> random.nextBoolean() ? new Not(condition.get()) : new IsNull(part.get());
      case 5 ->
          Coercions.caseOf(
              List.of(new When(part.get(), part.get()), new When(part.get(), leaf())), part.get());
      case 6 -> Coercions.cast(part.get(), any(TYPES.subList(1, TYPES.size())));
      case 7 -> functions.resolve(any(FUNCTIONS), List.of(part.get()));
      case 8 -> Coercions.inList(part.get(), List.of(leaf(), leaf()));
      default -> functions.resolve(any(OPERATORS), List.of(part.get(), part.get()));
    };
  }

  /** The slots of NULLs hold values too, as they may after a scan. */
  Batch batch(boolean withNulls, boolean withExtremes) {
    int size = random.nextInt(1, withExtremes ? 4 : 12);
    List<ColumnVector> columns = new ArrayList<>();
    for (SqlType type : TYPES) {
      boolean[] nulls = withNulls && random.nextBoolean() ? new boolean[size] : null;
      List<Value> values = new ArrayList<>();
      for (int row = 0; row < size; row++) {
        boolean isNull = nulls != null && random.nextInt(3) == 0;
        values.add(value(type, (withExtremes || isNull) && random.nextInt(4) == 0));
        if (isNull) {
          nulls[row] = true;
        }
      }
      columns.add(
          switch (ColumnVector.of(type.layout(), values)) {
            case LongVector longs -> new LongVector(longs.values(), nulls, size);
            case DoubleVector doubles -> new DoubleVector(doubles.values(), nulls, size);
            case WideVector wide ->
                new WideVector(wide.high(), wide.low(), wide.huge(), nulls, size);
            case BytesVector _ -> throw new AssertionError();
          });
    }
    return new Batch(columns, size);
  }

  private Expression leaf() {
    int column = random.nextInt(TYPES.size());
    SqlType type = TYPES.get(column);
    Value value = random.nextInt(10) == 0 ? Value.NULL : value(type, random.nextInt(10) == 0);
    return switch (random.nextInt(6)) {
      case 0 -> new Literal(value, type);
      case 1 -> {
        parameters.add(value);
        yield new Parameter(parameters.size() - 1, type);
      }
      default -> new ColumnRef(column, type);
    };
  }

  private Value value(SqlType type, boolean extreme) {
    long small = random.nextBoolean() ? random.nextInt(-2, 3) : random.nextInt(-50_000, 50_000);
    if (type.isFloating()) {
      return Value.of(
          extreme
              ? any(List.of(Double.MAX_VALUE, -1e200, Double.MIN_VALUE, -0.0, 0x1p63))
              : small / 2.0);
    }
    BigInteger number =
        extreme
            ? any(
                List.of(
                    Decimals.minimum(type),
                    Decimals.maximum(type),
                    BigInteger.valueOf(Long.MIN_VALUE),
                    BigInteger.valueOf(Long.MAX_VALUE)))
            : BigInteger.valueOf(small);
    BigInteger inRange = number.max(Decimals.minimum(type)).min(Decimals.maximum(type));
    return type.layout() == Layout.WIDE ? Value.of(inRange) : Value.of(inRange.longValueExact());
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
