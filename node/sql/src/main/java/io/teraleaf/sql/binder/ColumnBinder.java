package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Bits;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.FunctionCall;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.ast.StatementNode.CreateTableNode;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.text.Literals;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Binds the columns of one CREATE TABLE or ALTER TABLE. */
final class ColumnBinder {
  private static final int MAX_COMMENT_LENGTH = 1024;
  private final BindingContext context;
  private final Collation inherited;
  private final boolean allSparse;
  private final Set<String> primaryColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  ColumnBinder(BindingContext context, CreateTableNode table, Collation inherited) {
    this.context = context;
    this.inherited = inherited;
    allSparse = table.options().sparse();
    table.keys().stream()
        .filter(key -> key.kind() == KeyNode.Kind.PRIMARY)
        .flatMap(key -> key.parts().stream())
        .forEach(part -> primaryColumns.add(part.column()));
  }

  /** {@code primary} names the columns of the primary key. */
  ColumnBinder(
      BindingContext context, Collation inherited, boolean allSparse, List<String> primary) {
    this.context = context;
    this.inherited = inherited;
    this.allSparse = allSparse;
    primaryColumns.addAll(primary);
  }

  /** A column that exists loses its NULLs by becoming a part of the primary key. */
  ColumnSchema asKeyed(ColumnSchema column) {
    return primaryColumns.contains(column.name()) ? column.withoutNulls() : column;
  }

  /** SET DEFAULT, or without a value DROP DEFAULT. */
  ColumnSchema withDefault(ColumnSchema column, @Nullable ExpressionNode value) {
    if (column.isGenerated() || (column.autoIncrement() && value != null)) {
      throw invalidDefault(column, null);
    }
    return column.withDefault(
        value == null ? new ColumnDefault.None() : defaultValue(value, column));
  }

  ColumnSchema bind(ColumnNode node) {
    String name = Identifiers.checkColumn(node.name());
    Identifiers.checkComment(
        node.comment(),
        MAX_COMMENT_LENGTH,
        ErrorCode.COLUMN_COMMENT_TOO_LONG,
        "field '" + name + "'");
    SqlType type = Types.ofColumn(node, inherited, Leniency.of(context));
    boolean nullable = isNullable(node);
    if (node.autoIncrement() && !type.isPlainInteger()) {
      throw badSpecifier(name, "AUTO_INCREMENT needs an integer type");
    }
    if (node.sparse() && !nullable) {
      throw badSpecifier(name, "a SPARSE column must allow NULL");
    }
    ColumnSchema plain = new ColumnSchema(name, type, nullable, new ColumnDefault.None(), "");
    if (node.autoIncrement()
        && node.defaultValue() != null
        && !defaultsToNull(node)
        && !defaultsToZero(node)) {
      throw invalidDefault(plain, null);
    }
    return new ColumnSchema(
        name,
        type,
        nullable,
        valueOf(node, plain),
        node.autoIncrement(),
        nullable && (node.sparse() || allSparse),
        node.comment(),
        isStampedOnUpdate(node, type),
        node.invisible() ? ColumnSchema.Visibility.INVISIBLE : ColumnSchema.Visibility.VISIBLE);
  }

  /** MySQL 3 wrote this for each AUTO_INCREMENT column, where it asks for an id. */
  private boolean defaultsToZero(ColumnNode node) {
    return node.defaultValue() instanceof Constant constant
        && context.literal(constant).value().equals(Value.of("0"));
  }

  private ColumnDefault valueOf(ColumnNode node, ColumnSchema column) {
    StatementNode.Generation generation = node.generation();
    if (generation == null) {
      return node.defaultValue() == null || node.autoIncrement()
          ? new ColumnDefault.None()
          : defaultValue(node.defaultValue(), column);
    }
    if (node.defaultValue() != null || node.onUpdate() != null || node.autoIncrement()) {
      String other =
          node.autoIncrement()
              ? "AUTO_INCREMENT"
              : node.onUpdate() != null ? "ON UPDATE" : "DEFAULT";
      throw new SqlException(
          ErrorCode.WRONG_USAGE, "Incorrect usage of " + other + " and generated column");
    }
    return new ColumnDefault.Generated(
        StoredExpressions.unbound(generation.value()), generation.stored());
  }

  private boolean isStampedOnUpdate(ColumnNode node, SqlType type) {
    if (node.onUpdate() == null) {
      return false;
    }
    if (node.onUpdate() instanceof FunctionCall call
        && call.isNow()
        && CommonTypes.hasDateAndTime(type)
        && asksForScale(call, type.scale())) {
      return true;
    }
    throw new SqlException(
        ErrorCode.INVALID_ON_UPDATE, "Invalid ON UPDATE clause for '" + node.name() + "' column");
  }

  /** A column of a query's result, as one of this table. */
  ColumnSchema adopt(ColumnSchema selected) {
    boolean nullable = selected.nullable() && !primaryColumns.contains(selected.name());
    return new ColumnSchema(
        selected.name(),
        ResultTables.storable(selected.type()),
        nullable,
        selected.defaultValue(),
        false,
        nullable && allSparse,
        selected.comment(),
        selected.stampedOnUpdate(),
        ColumnSchema.Visibility.VISIBLE);
  }

  private boolean isNullable(ColumnNode node) {
    if (!primaryColumns.contains(node.name())) {
      return node.nullable() == null || node.nullable();
    }
    if (node.nullable() == null ? defaultsToNull(node) : node.nullable()) {
      throw new SqlException(
          ErrorCode.NULLABLE_PRIMARY_KEY,
          "All parts of a PRIMARY KEY must be NOT NULL; if you need NULL in a key, use UNIQUE instead");
    }
    return false;
  }

  private static boolean defaultsToNull(ColumnNode node) {
    return node.defaultValue() instanceof Constant constant && constant.written().value().isNull();
  }

  private static SqlException badSpecifier(String column, String reason) {
    return new SqlException(
        ErrorCode.BAD_COLUMN_SPECIFIER,
        "Incorrect column specifier for column '" + column + "'; " + reason);
  }

  private ColumnDefault defaultValue(ExpressionNode node, ColumnSchema column) {
    return switch (node) {
      case Constant constant -> constant(context.literal(constant), column);
      case Bits bits -> constant(Literals.bitsMeeting(bits.bytes(), column.type()), column);
      case ExpressionNode.Spelled value ->
          new ColumnDefault.Computed(StoredExpressions.unbound(value));
      case FunctionCall call when call.isNow() -> {
        if (!CommonTypes.hasDateAndTime(column.type())) {
          throw invalidDefault(column, null);
        }
        if (!asksForScale(call, column.type().scale())) {
          throw new SqlException(
              ErrorCode.INVALID_DEFAULT,
              "Invalid default value for '%s'; its precision needs CURRENT_TIMESTAMP(%s)"
                  .formatted(column.name(), column.type().scale()));
        }
        yield new ColumnDefault.CurrentTimestamp();
      }
      default -> throw invalidDefault(column, null);
    };
  }

  private boolean asksForScale(FunctionCall now, int scale) {
    return now.arguments().isEmpty()
        ? scale == 0
        : now.arguments().size() == 1
            && now.arguments().getFirst() instanceof Constant digits
            && context.literal(digits).equals(Literals.of(scale));
  }

  private ColumnDefault constant(Literal literal, ColumnSchema column) {
    // A bare time would take today's date, which is no constant.
    if (literal.type().kind() == TypeKind.TIME
        && column.type().isTemporal()
        && column.type().kind() != TypeKind.TIME) {
      throw invalidDefault(column, null);
    }
    try {
      SqlMode mode = context.session().sqlMode().without(SqlMode.Flag.NO_ZERO_DATE);
      Value value =
          new Assignment(column, context.zone(), context.session().dateOrder(), 0, mode)
              .apply(literal.type(), literal.value());
      return value.isNull() ? new ColumnDefault.None() : new ColumnDefault.Constant(value);
    } catch (SqlException rejected) {
      throw invalidDefault(column, rejected);
    }
  }

  private static SqlException invalidDefault(ColumnSchema column, @Nullable SqlException cause) {
    return new SqlException(
        ErrorCode.INVALID_DEFAULT, "Invalid default value for '" + column.name() + "'", cause);
  }
}
