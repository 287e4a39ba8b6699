package io.teraleaf.sql.ast;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SHOW that gives columns of a system table under other headings. */
public enum SystemListing {
  TABLE_STATUS(
      "TABLES",
      "Name",
      "TABLE_SCHEMA",
      """
      Name=TABLE_NAME, Engine, Version, Row_format, Rows=TABLE_ROWS, Avg_row_length, Data_length,
      Max_data_length, Index_length, Data_free, Auto_increment, Create_time, Update_time,
      Check_time, Collation=TABLE_COLLATION, Checksum, Create_options, Comment=TABLE_COMMENT
      """),
  TRIGGERS(
      "TRIGGERS",
      "Table",
      "TRIGGER_SCHEMA",
      """
      Trigger=TRIGGER_NAME, Event=EVENT_MANIPULATION, Table=EVENT_OBJECT_TABLE,
      Statement=ACTION_STATEMENT, Timing=ACTION_TIMING, Created, sql_mode, Definer,
      character_set_client, collation_connection, Database Collation
      """),
  EVENTS(
      "EVENTS",
      "Name",
      "EVENT_SCHEMA",
      """
      Db=EVENT_SCHEMA, Name=EVENT_NAME, Definer, Time zone, Type=EVENT_TYPE, Execute at,
      Interval value, Interval field, Starts, Ends, Status, Originator, character_set_client,
      collation_connection, Database Collation
      """),
  PROCEDURES("ROUTINES", "Name", null, SystemListing.ROUTINE_HEADINGS),
  /** Stored functions, of which there are none. */
  FUNCTIONS("ROUTINES", "Name", null, SystemListing.ROUTINE_HEADINGS),
  COLLATIONS(
      "COLLATIONS",
      "Collation",
      null,
      """
      Collation=COLLATION_NAME, Charset=CHARACTER_SET_NAME, Id, Default=IS_DEFAULT,
      Compiled=IS_COMPILED, Sortlen, Pad_attribute
      """),
  CHARACTER_SETS(
      "CHARACTER_SETS",
      "Charset",
      null,
      "Charset=CHARACTER_SET_NAME, Description, Default collation=DEFAULT_COLLATE_NAME, Maxlen"),
  ENGINES("ENGINES", "Engine", null, "Engine, Support, Comment, Transactions, XA, Savepoints"),
  PLUGINS(
      "PLUGINS",
      "Name",
      null,
      """
      Name=PLUGIN_NAME, Status=PLUGIN_STATUS, Type=PLUGIN_TYPE, Library=PLUGIN_LIBRARY,
      License=PLUGIN_LICENSE
      """);

  private static final String ROUTINE_HEADINGS =
      """
      Db=ROUTINE_SCHEMA, Name=ROUTINE_NAME, Type=ROUTINE_TYPE, Language=EXTERNAL_LANGUAGE, Definer,
      Modified=LAST_ALTERED, Created, Security_type, Comment=ROUTINE_COMMENT, character_set_client,
      collation_connection, Database Collation
      """;

  /** A column of the result, and the one of the system table that fills it. */
  public record Heading(String name, String source) {}

  private final String table;
  private final String matchedHeading;
  private final @Nullable String databaseColumn;
  private final String headings;

  /** A heading that names no column has that of its own name, with underscores for spaces. */
  SystemListing(
      String table, String matchedHeading, @Nullable String databaseColumn, String headings) {
    this.table = table;
    this.matchedHeading = matchedHeading;
    this.databaseColumn = databaseColumn;
    this.headings = headings;
  }

  public String table() {
    return table;
  }

  /** The one to which LIKE applies. */
  public String matchedHeading() {
    return matchedHeading;
  }

  /** If the listing is of one database, the column that names it. */
  public @Nullable String databaseColumn() {
    return databaseColumn;
  }

  public List<Heading> headings() {
    return Arrays.stream(headings.split(","))
        .map(each -> each.strip().split("=", -1))
        .map(parts -> new Heading(parts[0], parts[parts.length - 1].replace(' ', '_')))
        .toList();
  }
}
