package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.text.SqlText;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What becomes of a table that names a storage engine. */
final class Engines {
  /** Engines that only keep rows, so that naming one changes nothing. */
  private static final Set<String> PLAIN =
      Set.of(
          ("INNODB INNOBASE XTRADB MYISAM ISAM ARIA MARIA MEMORY HEAP ARCHIVE CSV NDB NDBCLUSTER"
                  + " ROCKSDB TOKUDB BDB BERKELEYDB PBXT FALCON MROONGA COLUMNSTORE MEMSQL")
              .split(" ", -1));

  private Engines() {}

  /**
   * The warning for an option that names any other engine. As in a MySQL that lacks it, an ordinary
   * table stands in unless the mode forbids that.
   */
  static Optional<String> substitution(Source source, SqlParser.CreateOptionContext option) {
    if (option.name == null || !Source.upperCase(option.name.getStart()).matches("ENGINE|TYPE")) {
      return Optional.empty();
    }
    String engine = SqlText.unquote(option.getStop().getText()).toUpperCase(Locale.ROOT);
    if (PLAIN.contains(engine)) {
      return Optional.empty();
    }
    if (source.mode().has(SqlMode.Flag.NO_ENGINE_SUBSTITUTION)) {
      throw SqlException.notSupported("ENGINE=" + engine);
    }
    String difference =
        switch (engine) {
          case "BLACKHOLE" -> "keeps the rows that it is given";
          case "MERGE", "MRG_MYISAM" -> "does not show the rows of the tables in its UNION";
          case "FEDERATED", "SPIDER", "CONNECT", "SPHINX" -> "does not show rows kept elsewhere";
          default -> "has only the rows that it is given";
        };
    return Optional.of(
        "There is no engine %s, so this is an ordinary table, which %s"
            .formatted(engine, difference));
  }
}
