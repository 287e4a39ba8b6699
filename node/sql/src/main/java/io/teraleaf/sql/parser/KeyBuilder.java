package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.KeyNode.Kind;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.parser.SqlParser.AlterOptionContext;
import io.teraleaf.sql.parser.SqlParser.CreateIndexContext;
import io.teraleaf.sql.parser.SqlParser.DropIndexContext;
import io.teraleaf.sql.parser.SqlParser.IdentifierContext;
import io.teraleaf.sql.parser.SqlParser.IndexOptionContext;
import io.teraleaf.sql.parser.SqlParser.IndexTypeContext;
import io.teraleaf.sql.parser.SqlParser.KeyContext;
import io.teraleaf.sql.parser.SqlParser.KeyPartsContext;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds keys, and the statements that add and drop them, from the parse tree. */
final class KeyBuilder {
  private final Source source;

  private final ExpressionBuilder expressions;

  KeyBuilder(Source source, ExpressionBuilder expressions) {
    this.expressions = expressions;
    this.source = source;
  }

  StatementNode createIndex(CreateIndexContext context) {
    checkOptions(context.alterOption());
    if (Omissions.leavesOut(context)) {
      return new StatementNode.AlterTableNode(Source.table(context.tableName()), List.of());
    }
    return new StatementNode.CreateIndexNode(
        Source.table(context.tableName()),
        index(
            context.unique == null ? Kind.PLAIN : Kind.UNIQUE,
            context.identifier(),
            context.indexType().isEmpty() ? null : context.indexType().getLast(),
            context.keyParts(),
            context.indexOption(),
            context.indexCondition()),
        context.ifNotExists() != null);
  }

  StatementNode alterIndex(SqlParser.AlterIndexContext context) {
    return new StatementNode.AlterIndexNode(
        context.tableName() == null ? null : Source.table(context.tableName()),
        Source.name(context.identifier()),
        condition(context.indexCondition()),
        context.deferred != null);
  }

  static StatementNode buildIndex(SqlParser.BuildIndexContext context) {
    return new StatementNode.BuildIndexNode(
        context.tableName() == null ? null : Source.table(context.tableName()),
        Source.name(context.identifier()),
        context.leaf == null ? null : SqlText.unquote(context.leaf.getText()),
        context.anew != null);
  }

  private KeyNode.Condition condition(SqlParser.IndexConditionContext context) {
    return new KeyNode.Condition(
        expressions.expression(context.expression()), source.tokensOf(context.expression()));
  }

  StatementNode dropIndex(DropIndexContext context) {
    checkOptions(context.alterOption());
    return new StatementNode.DropIndexNode(
        Source.table(context.tableName()),
        Source.name(context.identifier()),
        context.ifExists() != null);
  }

  /** Every change to an index is made in place and without a lock, whichever way is asked for. */
  void checkOptions(List<AlterOptionContext> options) {
    for (AlterOptionContext option : options) {
      String choices =
          Source.upperCase(option.getStart()).equals("LOCK")
              ? "DEFAULT|NONE|SHARED|EXCLUSIVE"
              : "DEFAULT|INPLACE|COPY|INSTANT";
      if (!Source.upperCase(option.getStop()).matches(choices)) {
        throw source.errorAt(option.getStop());
      }
    }
  }

  KeyNode key(KeyContext context) {
    Kind kind =
        context.primary != null ? Kind.PRIMARY : context.unique != null ? Kind.UNIQUE : Kind.PLAIN;
    return index(
        kind,
        context.name == null ? context.symbol : context.name,
        context.indexType(),
        context.keyParts(),
        context.indexOption(),
        context.indexCondition());
  }

  /** A shard key or a sort key, which may be empty. */
  KeyNode layoutKey(Kind kind, @Nullable IdentifierContext name, KeyPartsContext parts) {
    if (Omissions.hasExpression(parts)) {
      throw SqlException.notSupported("an expression in a " + kind + " KEY");
    }
    return KeyNode.of(kind, Source.optionalName(name), parts(parts));
  }

  private KeyNode index(
      Kind kind,
      @Nullable IdentifierContext name,
      @Nullable IndexTypeContext firstType,
      KeyPartsContext parts,
      List<IndexOptionContext> options,
      SqlParser.@Nullable IndexConditionContext condition) {
    IndexTypeContext type = firstType;
    String comment = "";
    boolean invisible = false;
    for (IndexOptionContext option : options) {
      if (option.indexType() != null) {
        type = option.indexType();
      } else if (option.visibility() != null) {
        invisible = option.visibility().invisible != null;
      } else if (option.STRING() != null) {
        comment = SqlText.unquote(option.STRING().getText());
      }
    }
    if (type != null && type.clustered != null && kind == Kind.PLAIN && condition == null) {
      return layoutKey(Kind.SORT, name, parts);
    }
    if (parts.keyPart().isEmpty()) {
      throw source.errorAt(parts.getStop());
    }
    return new KeyNode(
        kind,
        name == null ? null : Source.name(name),
        parts(parts),
        type != null && isHash(type),
        comment,
        condition == null ? null : condition(condition),
        invisible);
  }

  private boolean isHash(IndexTypeContext type) {
    return switch (Source.upperCase(type.getStop())) {
      case "HASH" -> true;
      case "BTREE", "SKIPLIST" -> false;
      default -> throw source.errorAt(type.getStart());
    };
  }

  private List<KeyNode.Part> parts(KeyPartsContext parts) {
    return parts.keyPart().stream().map(this::part).toList();
  }

  private KeyNode.Part part(SqlParser.KeyPartContext part) {

    if (part.identifier() == null) {
      return new KeyNode.Part(source.tokensOf(part.expression()), true, 0, false);
    }
    String column = Source.name(part.identifier());
    long prefix = source.optionalCount(part.prefix).orElse(0);
    if (part.prefix != null && prefix == 0) {
      throw new SqlException(
          ErrorCode.EMPTY_KEY_PREFIX, "Key part '" + column + "' length cannot be 0");
    }
    return new KeyNode.Part(column, false, prefix, part.descending != null);
  }
}
