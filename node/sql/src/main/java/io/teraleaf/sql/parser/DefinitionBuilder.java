package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.ast.StatementNode.CreateDatabaseNode;
import io.teraleaf.sql.ast.StatementNode.CreateTableNode;
import io.teraleaf.sql.ast.StatementNode.KeyPart;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.parser.SqlParser.ColumnAttributeContext;
import io.teraleaf.sql.parser.SqlParser.ColumnCollationContext;
import io.teraleaf.sql.parser.SqlParser.ColumnCommentContext;
import io.teraleaf.sql.parser.SqlParser.ColumnDefaultContext;
import io.teraleaf.sql.parser.SqlParser.ColumnDefinitionContext;
import io.teraleaf.sql.parser.SqlParser.ColumnstoreKeyContext;
import io.teraleaf.sql.parser.SqlParser.CreateDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.CreateOptionContext;
import io.teraleaf.sql.parser.SqlParser.CreateTableContext;
import io.teraleaf.sql.parser.SqlParser.DefaultValueContext;
import io.teraleaf.sql.parser.SqlParser.KeyPartsContext;
import io.teraleaf.sql.parser.SqlParser.NullabilityContext;
import io.teraleaf.sql.parser.SqlParser.ShardKeyContext;
import io.teraleaf.sql.parser.SqlParser.SortKeyContext;
import io.teraleaf.sql.parser.SqlParser.TableElementContext;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds one CREATE DATABASE or CREATE TABLE from the parse tree. */
final class DefinitionBuilder {
  /** Engines that only keep rows, so that naming one changes nothing. */
  private static final Set<String> PLAIN_ENGINES =
      Set.of("INNODB", "MYISAM", "ARIA", "COLUMNSTORE", "MEMSQL");

  private final Source source;
  private final ExpressionBuilder expressions;
  private @Nullable String characterSet;
  private @Nullable String collation;

  DefinitionBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  StatementNode database(CreateDatabaseContext context) {
    OptionalLong partitions = OptionalLong.empty();
    for (CreateOptionContext option : namedOptions(context.createOption())) {
      if (optionName(option).equals("PARTITIONS") && option.number != null) {
        partitions = source.optionalCount(option.number);
      } else {
        checkEncryption(option);
      }
    }
    return new CreateDatabaseNode(
        Source.name(context.identifier()),
        context.ifNotExists() != null,
        partitions,
        CharacterSets.choose(characterSet, collation, Collation.DEFAULT));
  }

  StatementNode table(CreateTableContext context) {
    List<ColumnNode> columns = new ArrayList<>();
    List<KeyPart> shardKey = null;
    List<KeyPart> sortKey = null;
    for (TableElementContext element : context.tableElement()) {
      switch (element) {
        case ColumnDefinitionContext column -> columns.add(column(column));
        case ShardKeyContext key -> shardKey = onlyKey("SHARD", shardKey, key.keyParts());
        case SortKeyContext key -> sortKey = onlyKey("SORT", sortKey, key.keyParts());
        case ColumnstoreKeyContext key -> sortKey = onlyKey("SORT", sortKey, key.keyParts());
        default -> throw new AssertionError(element.getClass());
      }
    }
    String comment = "";
    for (CreateOptionContext option : namedOptions(context.createOption())) {
      if (optionName(option).equals("COMMENT") && option.getStop().getType() == SqlParser.STRING) {
        comment = Source.name(option.value);
      } else {
        checkHarmless(option);
      }
    }
    return new CreateTableNode(
        Source.table(context.tableName()),
        context.ifNotExists() != null,
        List.copyOf(columns),
        shardKey == null ? List.of() : shardKey.stream().map(KeyPart::column).toList(),
        sortKey == null ? List.of() : sortKey,
        characterSet == null && collation == null
            ? null
            : CharacterSets.choose(characterSet, collation, Collation.DEFAULT),
        comment);
  }

  /** Takes note of the character set and collation, and gives the other options. */
  private List<CreateOptionContext> namedOptions(List<CreateOptionContext> options) {
    for (CreateOptionContext option : options) {
      if (option.characterSet() != null) {
        characterSet = Source.name(option.characterSet().characterSetName());
      } else if (option.collation() != null) {
        collation = Source.name(option.collation().characterSetName());
      }
    }
    return options.stream().filter(option -> option.name != null).toList();
  }

  private void checkHarmless(CreateOptionContext option) {
    String name = optionName(option);
    switch (name) {
      case "ENGINE" -> {
        if (!PLAIN_ENGINES.contains(optionValue(option))) {
          throw SqlException.notSupported("ENGINE=" + optionValue(option));
        }
      }
      case "ROW_FORMAT",
          "KEY_BLOCK_SIZE",
          "AVG_ROW_LENGTH",
          "MIN_ROWS",
          "MAX_ROWS",
          "PACK_KEYS",
          "CHECKSUM",
          "PAGE_CHECKSUM",
          "DELAY_KEY_WRITE",
          "STATS_PERSISTENT",
          "STATS_AUTO_RECALC",
          "STATS_SAMPLE_PAGES" -> {}
      case "AUTO_INCREMENT", "COMPRESSION", "TABLESPACE", "CONNECTION" ->
          throw SqlException.notSupported(name);
      default -> checkEncryption(option);
    }
  }

  private void checkEncryption(CreateOptionContext option) {
    if (!optionName(option).equals("ENCRYPTION")) {
      throw source.errorAt(option.getStart());
    }
    if (!optionValue(option).equals("N")) {
      throw SqlException.notSupported("ENCRYPTION");
    }
  }

  private static String optionName(CreateOptionContext option) {
    return Source.upperCase(option.name.getStart());
  }

  private static String optionValue(CreateOptionContext option) {
    return SqlText.unquote(option.getStop().getText()).toUpperCase(Locale.ROOT);
  }

  private static List<KeyPart> onlyKey(
      String kind, @Nullable List<KeyPart> earlier, KeyPartsContext parts) {
    if (earlier != null) {
      throw new SqlException(
          ErrorCode.DUPLICATE_KEY_NAME, "A table can have only one " + kind + " KEY");
    }
    return parts.keyPart().stream()
        .map(part -> new KeyPart(Source.name(part.identifier()), part.descending != null))
        .toList();
  }

  private ColumnNode column(ColumnDefinitionContext context) {
    TypeNode type = TypeBuilder.columnType(source, context.dataType());
    boolean nullable = true;
    ExpressionNode defaultValue = null;
    String columnCollation = null;
    String comment = "";
    for (ColumnAttributeContext attribute : context.columnAttribute()) {
      switch (attribute) {
        case NullabilityContext nullability -> nullable = nullability.not == null;
        case ColumnDefaultContext value -> defaultValue = defaultValue(value.defaultValue());
        case ColumnCommentContext text -> comment = SqlText.unquote(text.STRING().getText());
        case ColumnCollationContext name ->
            columnCollation = Source.name(name.collation().characterSetName());
        default -> throw new AssertionError(attribute.getClass());
      }
    }
    return new ColumnNode(
        Source.name(context.identifier()), type, columnCollation, nullable, defaultValue, comment);
  }

  private ExpressionNode defaultValue(DefaultValueContext context) {
    if (context.literal() == null) {
      return context.call() == null
          ? expressions.expression(context.expression())
          : expressions.call(context.call());
    }
    ExpressionNode literal = LiteralBuilder.literal(context.literal());
    return context.sign != null && context.sign.getText().equals("-")
        ? LiteralBuilder.negated(literal)
        : literal;
  }
}
