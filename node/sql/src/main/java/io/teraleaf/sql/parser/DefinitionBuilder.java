package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.ast.StatementNode.CreateDatabaseNode;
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
import io.teraleaf.sql.parser.SqlParser.CreateDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.CreateOptionContext;
import io.teraleaf.sql.parser.SqlParser.CreateTableContext;
import io.teraleaf.sql.parser.SqlParser.DefaultValueContext;
import io.teraleaf.sql.parser.SqlParser.NullabilityContext;
import io.teraleaf.sql.parser.SqlParser.ShardKeyContext;
import io.teraleaf.sql.parser.SqlParser.SortKeyContext;
import io.teraleaf.sql.parser.SqlParser.SparseContext;
import io.teraleaf.sql.parser.SqlParser.TableElementContext;
import io.teraleaf.sql.parser.SqlParser.TableKeyContext;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Builds one CREATE DATABASE or CREATE TABLE, or the options of a database, from the parse tree.
 */
final class DefinitionBuilder {
  /** Engines that only keep rows, so that naming one changes nothing. */
  private static final Set<String> PLAIN_ENGINES =
      Set.of(
          "INNODB MYISAM ISAM ARIA MEMORY HEAP ARCHIVE CSV NDB NDBCLUSTER ROCKSDB TOKUDB COLUMNSTORE MEMSQL"
              .split(" ", -1));

  private final Source source;
  private final ExpressionBuilder expressions;
  private final List<KeyNode> keys = new ArrayList<>();
  private final List<String> hints = new ArrayList<>();
  private final List<ConstraintNode> constraints = new ArrayList<>();
  private @Nullable String characterSet;
  private @Nullable String collation;

  DefinitionBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  StatementNode database(CreateDatabaseContext context) {
    DatabaseLayout layout = layout(context.createOption());
    return new CreateDatabaseNode(
        Source.name(context.identifier()),
        context.ifNotExists() != null,
        layout,
        CharacterSets.choose(characterSet, collation, Collation.DEFAULT));
  }

  /** The options of a statement that keeps the collation which a database has. */
  DatabaseLayout layoutAlone(List<CreateOptionContext> options, String statement) {
    DatabaseLayout layout = layout(options);
    if (characterSet != null || collation != null) {
      throw SqlException.notSupported(statement + " with CHARACTER SET or COLLATE");
    }
    return layout;
  }

  /** What the options that have been read ask for. */
  @Nullable Collation namedCollation() {
    return characterSet == null && collation == null
        ? null
        : CharacterSets.choose(characterSet, collation, Collation.DEFAULT);
  }

  DatabaseLayout layout(List<CreateOptionContext> options) {
    OptionalInt partitions = OptionalInt.empty();
    OptionalInt replicas = OptionalInt.empty();
    OptionalInt minInSync = OptionalInt.empty();
    for (CreateOptionContext option : namedOptions(options)) {
      switch (optionName(option)) {
        case "PARTITIONS" -> partitions = number(option);
        case "REPLICAS" -> replicas = number(option);
        case "MIN_IN_SYNC" -> minInSync = number(option);
        default -> checkEncryption(option);
      }
    }
    if (partitions.equals(OptionalInt.of(0))) {
      throw new SqlException(
          ErrorCode.NO_PARTITIONS, "Number of partitions = 0 is not an allowed value");
    }
    return new DatabaseLayout(partitions, replicas, minInSync);
  }

  private OptionalInt number(CreateOptionContext option) {
    if (option.number == null) {
      throw source.errorAt(option.getStart());
    }
    return OptionalInt.of(Math.clamp(source.count(option.number), 0, Integer.MAX_VALUE));
  }

  StatementNode table(CreateTableContext context) {
    CreateTableNode table = definition(context);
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
    String comment = "";
    boolean sparse = false;
    long firstAutoIncrement = 1;
    boolean myIsam = false;
    for (CreateOptionContext option : namedOptions(context.createOption())) {
      String name = optionName(option);
      if (name.equals("COMMENT") && option.getStop().getType() == SqlParser.STRING) {
        comment = Source.name(option.value);
      } else if (name.equals("AUTO_INCREMENT") && option.number != null) {
        firstAutoIncrement = firstAutoIncrement(option.number);
      } else if (name.equals("COMPRESSION") && optionValue(option).matches("SPARSE|NONE")) {
        sparse = optionValue(option).equals("SPARSE");
      } else {
        myIsam |= name.matches("ENGINE|TYPE") && optionValue(option).matches("MYISAM|ARIA");
        checkHarmless(option);
      }
    }
    return new CreateTableNode(
        Source.table(context.tableName()),
        context.ifNotExists() != null,
        List.copyOf(columns),
        List.copyOf(keys),
        List.copyOf(constraints),
        new TableOptions(
                context.rowstore != null, context.reference != null, sparse, firstAutoIncrement)
            .withHints(hints),
        namedCollation(),
        comment,
        context.temporary != null,
        myIsam);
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

  /** The table options of an ALTER TABLE. */
  List<Alteration> optionChanges(List<CreateOptionContext> options) {
    List<Alteration> changes = new ArrayList<>();
    for (CreateOptionContext option : namedOptions(options)) {
      String name = optionName(option);
      if (name.equals("COMMENT") && option.getStop().getType() == SqlParser.STRING) {
        changes.add(new Alteration.SetComment(Source.name(option.value)));
      } else if (name.equals("AUTO_INCREMENT") && option.number != null) {
        changes.add(new Alteration.SetAutoIncrement(firstAutoIncrement(option.number)));
      } else if (name.equals("COMPRESSION") && optionValue(option).matches("SPARSE|NONE")) {
        changes.add(new Alteration.SetSparse(optionValue(option).equals("SPARSE")));
      } else {
        checkHarmless(option);
      }
    }
    if (characterSet != null || collation != null) {
      changes.add(
          new Alteration.SetCollation(
              CharacterSets.choose(characterSet, collation, Collation.DEFAULT)));
    }
    if (!hints.isEmpty()) {
      changes.add(new Alteration.SetHints(List.copyOf(hints)));
    }
    return changes;
  }

  private static long firstAutoIncrement(Token number) {
    if (Literals.number(number.getText()).value() instanceof Value.OfLong(long first)) {
      return Math.max(first, 1);
    }
    throw SqlException.notSupported("AUTO_INCREMENT above " + Long.MAX_VALUE);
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
      case "ENGINE", "TYPE" -> {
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
          "DELAY_KEY_WRITE",
          "STATS_PERSISTENT",
          "STATS_AUTO_RECALC",
          "STATS_SAMPLE_PAGES" -> {
        if (!optionValue(option).matches("\\w{1,20}")) {
          throw source.errorAt(option.getStop());
        }
        hints.add(name + "=" + optionValue(option));
      }
      // MariaDB's own, and those that say where or how another server kept its files.
      case "PAGE_CHECKSUM",
          "TRANSACTIONAL",
          "PAGE_COMPRESSED",
          "PAGE_COMPRESSION_LEVEL",
          "TABLESPACE",
          "STORAGE",
          "AUTOEXTEND_SIZE" -> {}
      case "COMPRESSION" -> {
        if (!optionValue(option).matches("ZLIB|LZ4")) {
          throw SqlException.notSupported("COMPRESSION=" + optionValue(option));
        }
      }
      case "CONNECTION" -> throw SqlException.notSupported(name);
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
    return Source.name(option.name).toUpperCase(Locale.ROOT);
  }

  private static String optionValue(CreateOptionContext option) {
    return SqlText.unquote(option.getStop().getText()).toUpperCase(Locale.ROOT);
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
