package io.teraleaf.core.access;

import java.util.Comparator;
import java.util.Locale;

/**
 * What a privilege is held on, or needed on. A part that the kind lacks is empty.
 *
 * @param database in a grant on a whole database, a pattern
 * @param name of a table or a view, or of a procedure in lower case
 */
public record Level(Kind kind, String database, String name) implements Comparable<Level> {
  public enum Kind {
    GLOBAL,
    DATABASE,
    TABLE,
    PROCEDURE
  }

  public static final Level GLOBAL = new Level(Kind.GLOBAL, "", "");

  private static final Comparator<Level> ORDER =
      Comparator.comparing(Level::kind).thenComparing(Level::database).thenComparing(Level::name);

  public static Level ofDatabase(String database) {
    return new Level(Kind.DATABASE, database, "");
  }

  public static Level ofTable(String database, String table) {
    return new Level(Kind.TABLE, database, table);
  }

  public static Level ofProcedure(String database, String procedure) {
    return new Level(Kind.PROCEDURE, database, procedure.toLowerCase(Locale.ROOT));
  }

  @Override
  public int compareTo(Level other) {
    return ORDER.compare(this, other);
  }
}
