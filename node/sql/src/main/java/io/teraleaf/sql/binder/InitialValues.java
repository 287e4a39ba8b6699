package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** What an added column holds in the rows that are there. */
final class InitialValues {
  private InitialValues() {}

  /** Whether an INSERT would have to name the column. */
  static boolean lacksDefault(ColumnSchema column) {
    return !column.nullable()
        && !column.autoIncrement()
        && column.defaultValue() instanceof ColumnDefault.None;
  }

  static Value of(BindingContext context, ColumnSchema column) {
    SqlType type = column.type();
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Value value) -> value;
      case ColumnDefault.CurrentTimestamp _ -> now(context, type);
      case ColumnDefault _ when column.nullable() -> Value.NULL;
      case ColumnDefault _ when type.kind() == TypeKind.ENUM ->
          Value.of(type.members().names().getFirst());
      default -> Assignment.implicitValue(type);
    };
  }

  private static Value now(BindingContext context, SqlType type) {
    Instant now = context.session().now();
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, now);
    if (type.kind() == TypeKind.DATETIME) {
      micros +=
          TimeUnit.SECONDS.toMicros(context.zone().getRules().getOffset(now).getTotalSeconds());
    }
    return Value.of(micros - micros % Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - type.scale()));
  }
}
