package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.ast.StatementNode.CreateTableNode;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.parser.SqlParser.AutoIncrementContext;
import io.teraleaf.sql.parser.SqlParser.ColumnAttributeContext;
import io.teraleaf.sql.parser.SqlParser.ColumnCollationContext;
import io.teraleaf.sql.parser.SqlParser.ColumnCommentContext;
import io.teraleaf.sql.parser.SqlParser.ColumnDefaultContext;
import io.teraleaf.sql.parser.SqlParser.ColumnDefinitionContext;
import io.teraleaf.sql.parser.SqlParser.ColumnPrimaryKeyContext;
import io.teraleaf.sql.parser.SqlParser.ColumnUniqueKeyContext;
import io.teraleaf.sql.parser.SqlParser.CreateTableContext;
import io.teraleaf.sql.parser.SqlParser.DefaultValueContext;
import io.teraleaf.sql.parser.SqlParser.NullabilityContext;
import io.teraleaf.sql.parser.SqlParser.ShardKeyContext;
import io.teraleaf.sql.parser.SqlParser.SortKeyContext;
import io.teraleaf.sql.parser.SqlParser.SparseContext;
import io.teraleaf.sql.parser.SqlParser.TableElementContext;
import io.teraleaf.sql.parser.SqlParser.TableKeyContext;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds one CREATE TABLE, or what an ALTER TABLE adds, from the parse tree. */
final class DefinitionBuilder {

  private final Source source;
  private final ExpressionBuilder expressions;
  private final List<KeyNode> keys = new ArrayList<>();
  private final List<ConstraintNode> constraints = new ArrayList<>();

  DefinitionBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  StatementNode table(CreateTableContext context) {
    CreateTableNode table = definition(context);
    if (context.anew != null) {
      if (table.ifNotExists() || table.temporary() || context.queryExpression() != null) {
        throw SqlException.notSupported(
            "CREATE OR REPLACE TABLE with TEMPORARY, IF NOT EXISTS or a query");
      }
      return new StatementNode.ReplaceTableNode(table);
    }
    return context.queryExpression() == null
        ? table
        : new StatementNode.CreateFilledNode(
            table,
            new StatementNode.SelectNode(expressions.queries().query(context.queryExpression()), 0),
            WriteBuilder.onDuplicate(context.ignore, context.replace));
  }

  private CreateTableNode definition(CreateTableContext context) {
    List<ColumnNode> columns = new ArrayList<>();

    for (TableElementContext element : context.tableElement()) {
      element(element).ifPresent(columns::add);
    }
    OptionBuilder options = new OptionBuilder(source);
    options.readTable(context.createOption());
    return new CreateTableNode(
        Source.table(context.tableName()),
        context.ifNotExists() != null,
        List.copyOf(columns),
        List.copyOf(keys),
        List.copyOf(constraints),
        options.tableOptions(context.rowstore != null, context.reference != null),
        options.namedCollation(),
        options.comment(),
        context.temporary != null,
        options.namesMyIsam());
  }

  /** Gives the element if it is a column, and takes note of all else that it defines. */
  Optional<ColumnNode> element(TableElementContext element) {
    switch (element) {
      case ColumnDefinitionContext column -> {
        return Optional.of(column(column));
      }
      case ShardKeyContext key ->
          keys.add(
              new KeyBuilder(source, expressions)
                  .layoutKey(KeyNode.Kind.SHARD, key.identifier(), key.keyParts()));
      case SqlParser.FullTextKeyContext _ -> {}
      case SortKeyContext key ->
          keys.add(
              new KeyBuilder(source, expressions)
                  .layoutKey(KeyNode.Kind.SORT, key.identifier(), key.keyParts()));
      case SqlParser.TableConstraintContext constraint ->
          constraints.add(new ConstraintBuilder(source).ofTable(constraint));
      case TableKeyContext key -> {
        if (!Omissions.leavesOut(key.key())) {
          keys.add(new KeyBuilder(source, expressions).key(key.key()));
        }
      }
      default -> throw new AssertionError(element.getClass());
    }
    return Optional.empty();
  }

  /** What {@link #element} has noted, as actions of an ALTER TABLE. */
  List<Alteration> additions() {
    return Stream.<Alteration>concat(
            keys.stream().map(Alteration.AddKey::new),
            constraints.stream().map(Alteration.AddConstraint::new))
        .toList();
  }

  /** Also takes note of the keys that the column's attributes ask for. */
  private ColumnNode column(ColumnDefinitionContext context) {
    String column = Source.name(context.identifier());
    boolean serial = context.dataType().getText().equalsIgnoreCase("SERIAL");
    TypeNode type = serial ? TypeNode.SERIAL : TypeBuilder.columnType(source, context.dataType());
    Boolean nullable = serial ? Boolean.FALSE : null;
    boolean autoIncrement = serial;
    boolean unique = serial;
    boolean primary = false;
    boolean invisible = false;
    boolean sparse = false;
    ExpressionNode defaultValue = null;
    ExpressionNode onUpdate = null;
    StatementNode.Generation generation = null;
    String columnCollation = null;
    String comment = "";
    for (ColumnAttributeContext attribute : context.columnAttribute()) {
      switch (attribute) {
        case NullabilityContext nullability -> nullable = nullability.not == null;
        case ColumnDefaultContext value -> defaultValue = defaultValue(value.defaultValue());
        case ColumnCommentContext text -> comment = SqlText.unquote(text.STRING().getText());
        case ColumnCollationContext name ->
            columnCollation = Source.name(name.collation().characterSetName());
        case ColumnPrimaryKeyContext _ -> primary = true;
        case ColumnUniqueKeyContext _ -> unique = true;
        case SqlParser.ColumnVisibilityContext shown ->
            invisible = shown.visibility().invisible != null;
        // These say how NDB kept the column.
        case SqlParser.ColumnStorageContext _ -> {}
        case SparseContext _ -> sparse = true;
        case SqlParser.ColumnConstraintContext constraint ->
            constraints.add(new ConstraintBuilder(source).ofColumn(constraint, column));
        case SqlParser.ColumnOnUpdateContext stamp -> onUpdate = expressions.call(stamp.call());
        case SqlParser.ColumnGenerationContext value ->
            generation =
                new StatementNode.Generation(
                    new ConstraintBuilder(source).spelled(value.generation().expression()),
                    value.generation().stored != null);
        case SqlParser.SerialDefaultContext _ -> {
          autoIncrement = true;
          nullable = false;
          unique = true;
        }
        case AutoIncrementContext _ -> {
          autoIncrement = true;
          nullable = false;
        }
        default -> throw new AssertionError(attribute.getClass());
      }
    }
    if (primary) {
      keys.add(KeyNode.ofColumn(KeyNode.Kind.PRIMARY, column));
    }
    if (unique) {
      keys.add(KeyNode.ofColumn(KeyNode.Kind.UNIQUE, column));
    }
    return new ColumnNode(
        column,
        type,
        columnCollation,
        nullable,
        defaultValue,
        autoIncrement,
        sparse,
        comment,
        onUpdate,
        generation,
        invisible);
  }

  ExpressionNode defaultValue(DefaultValueContext context) {
    if (context.literal() == null) {
      // As in MariaDB, whose dumps have it so, a call needs no parentheses around it.
      return context.call() != null
              && expressions.call(context.call()) instanceof ExpressionNode.FunctionCall call
              && call.isNow()
          ? call
          : new ConstraintBuilder(source).spelled(context);
    }
    ExpressionNode literal = LiteralBuilder.literal(context.literal());
    return context.sign != null && context.sign.getText().equals("-")
        ? LiteralBuilder.negated(literal)
        : literal;
  }
}
