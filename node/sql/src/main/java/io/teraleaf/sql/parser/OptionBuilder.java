package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.CreateDatabaseNode;
import io.teraleaf.sql.parser.SqlParser.CreateDatabaseContext;
import io.teraleaf.sql.parser.SqlParser.CreateOptionContext;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the options of one statement that creates or alters a database or a table. */
final class OptionBuilder {

  private final Source source;
  private final List<Alteration> changes = new ArrayList<>();
  private final List<String> hints = new ArrayList<>();
  private @Nullable String characterSet;
  private @Nullable String collation;
  private String comment = "";
  private long firstAutoIncrement = 1;
  private boolean sparse;
  private boolean myIsam;

  /** Whether an ordinary table stands in for an engine, whose own options then go with it. */
  private boolean substitutes;

  OptionBuilder(Source source) {
    this.source = source;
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
        // MariaDB's. Nothing shows it.
        case "COMMENT" -> {}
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

  void readTable(List<CreateOptionContext> options) {
    for (CreateOptionContext option : namedOptions(options)) {
      String name = optionName(option);
      if (name.equals("COMMENT") && option.getStop().getType() == SqlParser.STRING) {
        comment = Source.name(option.value);
        changes.add(new Alteration.SetComment(comment));
      } else if (name.equals("AUTO_INCREMENT") && option.number != null) {
        firstAutoIncrement = firstAutoIncrement(option.number);
        changes.add(new Alteration.SetAutoIncrement(firstAutoIncrement));
      } else if (name.equals("COMPRESSION") && optionValue(option).matches("SPARSE|NONE")) {
        sparse = optionValue(option).equals("SPARSE");
        changes.add(new Alteration.SetSparse(sparse));
      } else {
        myIsam |= name.matches("ENGINE|TYPE") && optionValue(option).matches("MYISAM|ARIA");
        checkHarmless(option);
      }
    }
  }

  TableOptions tableOptions(boolean rowstore, boolean reference) {
    return new TableOptions(rowstore, reference, sparse, firstAutoIncrement).withHints(hints);
  }

  String comment() {
    return comment;
  }

  boolean namesMyIsam() {
    return myIsam;
  }

  /** Reads the table options of an ALTER TABLE. */
  List<Alteration> optionChanges(List<CreateOptionContext> options) {
    readTable(options);
    Collation named = namedCollation();
    if (named != null) {
      changes.add(new Alteration.SetCollation(named));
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
      substitutes |= Engines.substitution(source, option).isPresent();
      if (option.union != null && !substitutes) {
        throw SqlException.notSupported("UNION of tables");
      }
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
      case "ENGINE", "TYPE" -> {}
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
          "DIRECTORY",
          "INSERT_METHOD",
          "PASSWORD",
          "RAID_TYPE",
          "RAID_CHUNKS",
          "RAID_CHUNKSIZE",
          "TABLE_CHECKSUM",
          "ENGINE_ATTRIBUTE",
          "SECONDARY_ENGINE",
          "SECONDARY_ENGINE_ATTRIBUTE",
          "AUTOEXTEND_SIZE" -> {}
      case "COMPRESSION" -> {
        if (!optionValue(option).matches("ZLIB|LZ4|TOKUDB_\\w+")) {
          throw SqlException.notSupported("COMPRESSION=" + optionValue(option));
        }
      }
      case "ENCRYPTED" -> {
        if (!optionValue(option).equals("NO")) {
          throw SqlException.notSupported("ENCRYPTION");
        }
      }
      case "CONNECTION" -> {
        if (!substitutes && !optionValue(option).isEmpty()) {
          throw SqlException.notSupported(name);
        }
      }
      default -> {
        if (!substitutes || name.equals("ENCRYPTION")) {
          checkEncryption(option);
        }
      }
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
}
