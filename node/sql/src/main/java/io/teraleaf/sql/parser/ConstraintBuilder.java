package io.teraleaf.sql.parser;

import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.ExpressionNode;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds checks, foreign keys and the expressions that a table keeps from the parse tree. */
final class ConstraintBuilder {
  private final Source source;

  ConstraintBuilder(Source source) {
    this.source = source;
  }

  static ConstraintNode.Kind kind(Token word) {
    String kind = Source.upperCase(word);
    return kind.equals("CONSTRAINT") ? ConstraintNode.Kind.ANY : ConstraintNode.Kind.valueOf(kind);
  }

  ConstraintNode ofTable(SqlParser.TableConstraintContext context) {
    SqlParser.ForeignKeyContext key = context.foreignKey();
    return key == null
        ? check(name(context.constraintName()), context.checkClause(), null)
        : foreign(
            name(context.constraintName()),
            Source.optionalName(key.identifier()),
            columns(key.keyParts()),
            key.references());
  }

  ConstraintNode ofColumn(SqlParser.ColumnConstraintContext context, String column) {
    return context.checkClause() != null
        ? check(name(context.constraintName()), context.checkClause(), column)
        : foreign(name(context.constraintName()), null, List.of(column), context.references());
  }

  ExpressionNode.Spelled spelled(ParserRuleContext expression) {
    if (Trees.all(expression, SqlParser.CastContext.class).stream()
        .anyMatch(cast -> cast.array != null)) {
      throw ExpressionBuilder.misplacedArray();
    }
    return new ExpressionNode.Spelled(source.tokensOf(expression));
  }

  private static @Nullable String name(SqlParser.@Nullable ConstraintNameContext context) {
    return context == null ? null : Source.optionalName(context.identifier());
  }

  private ConstraintNode check(
      @Nullable String name, SqlParser.CheckClauseContext check, @Nullable String column) {
    boolean enforced = check.enforcement() == null || check.enforcement().not == null;
    return new ConstraintNode.Check(name, spelled(check.expression()), enforced, column);
  }

  private ConstraintNode foreign(
      @Nullable String name,
      @Nullable String indexName,
      List<String> columns,
      SqlParser.ReferencesContext target) {

    return new ConstraintNode.Foreign(
        name,
        indexName,
        columns,
        Source.table(target.tableName()),
        target.keyParts() == null ? List.of() : columns(target.keyParts()),
        action(target.onDelete),
        action(target.onUpdate));
  }

  private List<String> columns(SqlParser.KeyPartsContext parts) {
    if (parts.keyPart().isEmpty()) {
      throw source.errorAt(parts.getStop());
    }
    for (SqlParser.KeyPartContext part : parts.keyPart()) {
      if (part.prefix != null || part.identifier() == null) {
        throw source.errorAt(part.getStart());
      }
    }
    return parts.keyPart().stream().map(part -> Source.name(part.identifier())).toList();
  }

  private static ForeignKey.Action action(SqlParser.@Nullable ReferenceActionContext action) {
    return switch (action == null ? "NO" : Source.upperCase(action.getStart())) {
      case "NO" -> ForeignKey.Action.NO_ACTION;
      case "SET" ->
          action != null && action.toDefault != null
              ? ForeignKey.Action.RESTRICT
              : ForeignKey.Action.SET_NULL;
      case String word -> ForeignKey.Action.valueOf(word);
    };
  }
}
