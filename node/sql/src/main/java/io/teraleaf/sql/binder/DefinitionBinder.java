package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Bits;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.FunctionCall;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.ast.StatementNode.CreateDatabaseNode;
import io.teraleaf.sql.ast.StatementNode.CreateTableLike;
import io.teraleaf.sql.ast.StatementNode.CreateTableNode;
import io.teraleaf.sql.ast.StatementNode.Definition;
import io.teraleaf.sql.ast.StatementNode.DropTablesNode;
import io.teraleaf.sql.ast.StatementNode.KeyPart;
import io.teraleaf.sql.ast.StatementNode.OptimizeNode;
import io.teraleaf.sql.ast.StatementNode.TruncateNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the statements that make, change or remove databases and tables. */
final class DefinitionBinder {
  private static final int MAX_COLUMN_COMMENT_LENGTH = 1024;
  private static final int MAX_TABLE_COMMENT_LENGTH = 2048;
  private static final Set<String> NOW =
      Set.of("now", "current_timestamp", "localtime", "localtimestamp");

  private final BindingContext context;

  DefinitionBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(Definition definition) {
    context.serveOnce();
    return switch (definition) {
      case StatementNode.DropDatabaseNode(String name, boolean ifExists) ->
          new Statement.DropDatabase(context.writableDatabaseName(name), ifExists);
      case CreateDatabaseNode create ->
          new Statement.CreateDatabase(
              Identifiers.checkDatabase(context.writableDatabaseName(create.name())),
              create.ifNotExists(),
              partitions(create.partitions()),
              create.collation());
      case CreateTableNode create -> new Statement.CreateTable(table(create), create.ifNotExists());
      case CreateTableLike create ->
          new Statement.CreateTable(
              copy(context.table(create.model()), create.table()), create.ifNotExists());
      case DropTablesNode drop ->
          new Statement.DropTables(tableNames(drop.tables()), drop.ifExists());
      case TruncateNode truncate -> new Statement.Truncate(context.writableTable(truncate.table()));
      case OptimizeNode optimize ->
          new Statement.Optimize(
              optimize.tables().stream().map(context::writableTable).toList(), optimize.mode());
    };
  }

  private static OptionalInt partitions(OptionalLong written) {
    if (written.isEmpty()) {
      return OptionalInt.empty();
    }
    if (written.getAsLong() == 0) {
      throw new SqlException(
          ErrorCode.NO_PARTITIONS, "Number of partitions = 0 is not an allowed value");
    }
    return OptionalInt.of(Math.clamp(written.getAsLong(), 1, Integer.MAX_VALUE));
  }

  private List<Statement.TableName> tableNames(List<TableNode> tables) {
    Set<Statement.TableName> names = new LinkedHashSet<>();
    for (TableNode table : tables) {
      if (!names.add(
          new Statement.TableName(context.writableDatabaseName(table.database()), table.name()))) {
        throw new SqlException(
            ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + table.name() + "'");
      }
    }
    return List.copyOf(names);
  }

  private TableSchema copy(TableSchema model, TableNode table) {
    return new TableSchema(
        0,
        context.database(context.writableDatabaseName(table.database())).name(),
        Identifiers.checkTable(table.name()),
        model.columns(),
        model.shardKey(),
        model.sortKey(),
        model.comment());
  }

  private TableSchema table(CreateTableNode create) {
    DatabaseView database =
        context.database(context.writableDatabaseName(create.table().database()));
    String name = Identifiers.checkTable(create.table().name());
    if (create.columns().isEmpty()) {
      throw new SqlException(
          ErrorCode.TABLE_WITHOUT_COLUMNS, "A table must have at least 1 column");
    }
    SelectList.checkWidth(create.columns().size());
    checkComment(
        create.comment(),
        MAX_TABLE_COMMENT_LENGTH,
        ErrorCode.TABLE_COMMENT_TOO_LONG,
        "table '" + name + "'");
    Collation collation = create.collation() == null ? database.collation() : create.collation();
    List<ColumnSchema> columns =
        create.columns().stream().map(column -> column(column, collation)).toList();
    Identifiers.checkDistinct(columns.stream().map(ColumnSchema::name).toList());
    Identifiers.checkDistinct(create.shardKey());
    Identifiers.checkDistinct(create.sortKey().stream().map(KeyPart::column).toList());
    TableSchema unkeyed =
        new TableSchema(0, database.name(), name, columns, List.of(), List.of(), create.comment());
    return new TableSchema(
        0,
        database.name(),
        name,
        columns,
        create.shardKey().stream().map(column -> keyColumn(unkeyed, column)).toList(),
        create.sortKey().stream()
            .map(part -> new SortColumn(keyColumn(unkeyed, part.column()), part.descending()))
            .toList(),
        create.comment());
  }

  private static int keyColumn(TableSchema table, String name) {
    return table
        .indexOf(name)
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_KEY_COLUMN, "Key column '" + name + "' doesn't exist in table"));
  }

  private static void checkComment(String comment, int maxLength, ErrorCode code, String subject) {
    if (comment.codePointCount(0, comment.length()) > maxLength) {
      throw new SqlException(
          code, "Comment for %s is too long (max = %s)".formatted(subject, maxLength));
    }
  }

  private ColumnSchema column(ColumnNode node, Collation inherited) {
    String name = Identifiers.checkColumn(node.name());
    checkComment(
        node.comment(),
        MAX_COLUMN_COMMENT_LENGTH,
        ErrorCode.COLUMN_COMMENT_TOO_LONG,
        "field '" + name + "'");
    ColumnSchema column =
        new ColumnSchema(
            name,
            Types.ofColumn(node, inherited),
            node.nullable(),
            new ColumnDefault.None(),
            node.comment());
    return node.defaultValue() == null
        ? column
        : new ColumnSchema(
            name,
            column.type(),
            column.nullable(),
            defaultValue(node.defaultValue(), column),
            column.comment());
  }

  private ColumnDefault defaultValue(ExpressionNode node, ColumnSchema column) {
    return switch (node) {
      case Constant constant -> constant(context.literal(constant), column);
      case Bits bits -> constant(Literals.bitsMeeting(bits.bytes(), column.type()), column);
      case FunctionCall call when NOW.contains(call.name()) -> {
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
      default -> throw SqlException.notSupported("expressions as defaults");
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
      Value value =
          new Assignment(column, context.zone(), 0).apply(literal.type(), literal.value());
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
