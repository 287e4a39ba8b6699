package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The generated columns through which a table's unique keys hold expressions and prefixes. They
 * follow the declared columns, and are derived anew by each ALTER TABLE.
 */
final class KeyColumns {
  private static final String STEM = "!key part ";

  private final BindingContext context;
  private final TableSchema declared;
  private final List<ColumnSchema> columns;
  private final Set<String> keyNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The table has its declared columns and no others. */
  KeyColumns(BindingContext context, TableSchema declared) {
    this.context = context;
    this.declared = declared;
    columns = new ArrayList<>(declared.columns());
  }

  static boolean areUsedBy(TableSchema table, String key) {
    return table.indexes().stream()
        .filter(index -> index.name().equalsIgnoreCase(key))
        .flatMap(index -> index.columns().stream())
        .anyMatch(column -> !table.columns().get(column).isDeclared());
  }

  static boolean areNeededBy(TableSchema table, KeyNode key) {
    return (key.kind() == KeyNode.Kind.PRIMARY || key.kind() == KeyNode.Kind.UNIQUE)
        && key.parts().stream().anyMatch(part -> part.isExpression() || isCut(table, part));
  }

  /** A part that is wrong is left for {@link KeyBinder} to refuse. */
  private static boolean isCut(TableSchema table, KeyNode.Part part) {
    return part.prefix() > 0
        && table.indexOf(part.column()).stream()
            .mapToObj(column -> table.columns().get(column).type())
            .anyMatch(type -> isCut(type, part.prefix()));
  }

  private static boolean isCut(SqlType type, long prefix) {
    return type.isPlainString() && prefix < type.length();
  }

  /**
   * The index with its whole column in place of each prefix that an ALTER TABLE leaves nothing to
   * cut from, as in MySQL. Such an index must be built anew.
   */
  IndexSchema withoutIdlePrefixes(
      TableSchema old, IndexSchema index, List<Integer> declaredOrigins) {
    List<Integer> parts = new ArrayList<>(index.columns());
    parts.replaceAll(part -> {
      ColumnSchema column = old.columns().get(part);
      if (column.visibility() != ColumnSchema.Visibility.KEY_PREFIX) {
        return part;
      }
      int whole = old.indexOf(column.keyExpression().columns().getFirst()).orElseThrow();
      int now = declaredOrigins.indexOf(whole);
      return now < 0 || isCut(declared.columns().get(now).type(), column.type().length())
          ? part
          : whole;
    });
    return parts.equals(index.columns())
        ? index
        : index.withId(0).withColumns(parts.stream().distinct().toList());
  }

  /** Refuses the name of one of these columns where a statement has written it. */
  static void requireDeclared(TableSchema table, String name) {
    if (name.regionMatches(true, 0, STEM, 0, STEM.length())
        && table.declaredColumns().stream()
            .noneMatch(column -> column.name().equalsIgnoreCase(name))) {
      throw KeyBinder.unknownColumn(name);
    }
  }

  /** The declared columns, and those that the keys so far need. */
  List<ColumnSchema> columns() {
    SelectList.checkWidth(columns.size());
    return List.copyOf(columns);
  }

  /**
   * Adds the columns of the indexes that an ALTER TABLE keeps.
   *
   * @return {@link ColumnChanges#origins}, followed by those of the columns added
   */
  List<Integer> carryOver(TableSchema old, List<IndexSchema> kept, List<Integer> declaredOrigins) {
    List<Integer> origins = new ArrayList<>(declaredOrigins);
    ColumnDependents dependents = new ColumnDependents(context, old, declared, declaredOrigins);
    for (int origin : kept.stream().flatMap(index -> index.columns().stream()).sorted().toList()) {
      ColumnSchema column = old.columns().get(origin);
      if (column.visibility() == ColumnSchema.Visibility.KEY_EXPRESSION) {
        dependents.checkKeyExpression(column.keyExpression());
        addExpression(column.keyExpression().text());
        origins.add(origin);
      } else if (column.visibility() == ColumnSchema.Visibility.KEY_PREFIX) {
        Optional<ColumnSchema> whole =
            dependents.successor(column.keyExpression().columns().getFirst());
        if (whole.isPresent()) {
          addPrefix(whole.get(), column.type().length());
          origins.add(origin);
        }
      }
    }
    return origins;
  }

  /**
   * The keys with columns in place of their expressions and prefixes. Queries seek whole values, so
   * a key with a prefix becomes two: one that finds rows, and one that keeps the prefixes unique.
   *
   * @param existing the keys that the table has besides
   */
  List<KeyNode> resolve(List<KeyNode> keys, List<KeyNode> existing) {
    List<KeyNode> all = Lists.concat(existing, keys);
    all.stream().map(KeyNode::name).filter(Objects::nonNull).forEach(keyNames::add);
    List<KeyNode> resolved = new ArrayList<>();
    List<KeyNode> companions = new ArrayList<>();
    for (KeyNode key : keys) {
      key.parts().forEach(part -> requireDeclared(declared, part.column()));
      boolean hasExpression = key.parts().stream().anyMatch(KeyNode.Part::isExpression);
      if (!areNeededBy(declared, key)) {
        resolved.add(key);
      } else if (key.kind() == KeyNode.Kind.PRIMARY) {
        if (hasExpression) {
          throw new SqlException(
              ErrorCode.EXPRESSION_IN_PRIMARY_KEY, "The primary key cannot be a functional index");
        }
        resolved.add(key);
        companions.add(
            KeyNode.of(KeyNode.Kind.UNIQUE, freeName("PRIMARY", "_prefix"), onColumns(key)));
      } else {
        resolved.add(key.withParts(onColumns(key)));
        if (!hasExpression && all.stream().noneMatch(other -> findsFor(other, key))) {
          String stem = Objects.requireNonNullElse(key.name(), key.parts().getFirst().column());
          companions.add(KeyNode.of(KeyNode.Kind.PLAIN, freeName(stem, "_whole"), key.parts()));
        }
      }
    }
    resolved.addAll(companions);
    return resolved;
  }

  private boolean findsFor(KeyNode other, KeyNode key) {
    int parts = key.parts().size();
    return other.isIndex()
        && other.condition() == null
        && (other.kind() == KeyNode.Kind.PRIMARY || !areNeededBy(declared, other))
        && other.parts().size() >= parts
        && IntStream.range(0, parts)
            .allMatch(part ->
                other.parts().get(part).column().equalsIgnoreCase(key.parts().get(part).column()));
  }

  private String freeName(String stem, String suffix) {
    String start =
        SqlText.excerpt(stem, 0, stem.length(), TableSchema.MAX_NAME_LENGTH - 12) + suffix;
    String name = start;
    for (int number = 2; !keyNames.add(name); number++) {
      name = start + "_" + number;
    }
    return name;
  }

  private List<KeyNode.Part> onColumns(KeyNode key) {
    List<KeyNode.Part> parts = new ArrayList<>();
    for (KeyNode.Part part : key.parts()) {
      if (part.isExpression()) {
        addExpression(part.column());
      } else if (isCut(declared, part)) {
        addPrefix(columns.get(declared.indexOf(part.column()).orElseThrow()), part.prefix());
      } else {
        parts.add(part);
        continue;
      }
      parts.add(KeyNode.Part.of(columns.getLast().name()));
    }
    return parts;
  }

  private void addExpression(String text) {
    SqlType type = ResultTables.storable(new StoredExpressions(context, declared).typeOf(text));
    if (type.kind() == TypeKind.NULL) {
      throw SqlException.notSupported("a key on NULL");
    }
    add(
        ColumnSchema.Visibility.KEY_EXPRESSION,
        type,
        StatementParser.respell(new ExpressionNode.Spelled(text)),
        List.of());
    if (declared.options().reference() && columns.getLast().listsElements()) {
      throw SqlException.notSupported("a key on an array in a reference table");
    }
  }

  private void addPrefix(ColumnSchema whole, long length) {

    if (length > SqlType.MAX_VARCHAR_LENGTH) {
      throw new SqlException(
          ErrorCode.BAD_KEY_PREFIX,
          "Incorrect prefix key; the most is " + SqlType.MAX_VARCHAR_LENGTH);
    }
    add(
        ColumnSchema.Visibility.KEY_PREFIX,
        SqlType.string(TypeKind.VARCHAR, length, whole.type().collation()),
        "left(" + SqlText.quoteName(whole.name()) + "," + length + ")",
        List.of(whole.name()));
  }

  /** The value is bound with the table's other expressions. */
  private void add(ColumnSchema.Visibility kind, SqlType type, String text, List<String> read) {
    String name = STEM + (columns.size() - declared.columns().size() + 1);
    while (declared.indexOf(name).isPresent()) {
      name = name.concat("!");
    }
    StoredExpression value = new StoredExpression(text, read, new Value.OfBytes(new byte[0]));
    columns.add(
        ColumnSchema.of(name, type)
            .withDefault(new ColumnDefault.Generated(value, false))
            .withVisibility(kind));
  }
}
