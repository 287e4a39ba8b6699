package io.teraleaf.server.information;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;

/**
 * The system tables of features that Teraleaf lacks. Tools read them to find that none is in use.
 */
final class EmptyListings {
  private static final String CHARACTER_SETS =
      "CHARACTER_SET_CLIENT COLLATION_CONNECTION DATABASE_COLLATION";

  private EmptyListings() {}

  static List<SystemTable> all() {
    return List.of(triggers(), events(), files(), columnStatistics(), columnPrivileges());
  }

  private static SystemTable triggers() {
    return ListedTable.empty("TRIGGERS")
        .unknownWords("TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION")
        .unknownWords("EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA EVENT_OBJECT_TABLE")
        .unknown("ACTION_ORDER", ListedTable.INT_UNSIGNED)
        .unknownWords("ACTION_CONDITION ACTION_STATEMENT ACTION_ORIENTATION ACTION_TIMING")
        .unknownWords("ACTION_REFERENCE_OLD_TABLE ACTION_REFERENCE_NEW_TABLE")
        .unknownWords("ACTION_REFERENCE_OLD_ROW ACTION_REFERENCE_NEW_ROW")
        .unknown("CREATED", SqlType.timestamp(2))
        .unknownWords("SQL_MODE DEFINER " + CHARACTER_SETS);
  }

  private static SystemTable events() {
    return ListedTable.empty("EVENTS")
        .unknownWords("EVENT_CATALOG EVENT_SCHEMA EVENT_NAME DEFINER TIME_ZONE")
        .unknownWords("EVENT_BODY EVENT_DEFINITION EVENT_TYPE")
        .unknown("EXECUTE_AT", ListedTable.DATETIME)
        .unknownWords("INTERVAL_VALUE INTERVAL_FIELD SQL_MODE")
        .unknowns(ListedTable.DATETIME, "STARTS ENDS")
        .unknownWords("STATUS ON_COMPLETION")
        .unknowns(ListedTable.TIMESTAMP, "CREATED LAST_ALTERED")
        .unknown("LAST_EXECUTED", ListedTable.DATETIME)
        .unknownWord("EVENT_COMMENT")
        .unknown("ORIGINATOR", ListedTable.INT_UNSIGNED)
        .unknownWords(CHARACTER_SETS);
  }

  /** Those of tablespaces. */
  private static SystemTable files() {
    return ListedTable.empty("FILES")
        .unknown("FILE_ID", SqlType.BIGINT)
        .unknownWords("FILE_NAME FILE_TYPE TABLESPACE_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME")
        .unknownWord("LOGFILE_GROUP_NAME")
        .unknown("LOGFILE_GROUP_NUMBER", SqlType.BIGINT)
        .unknownWords("ENGINE FULLTEXT_KEYS DELETED_ROWS UPDATE_COUNT")
        .unknowns(SqlType.BIGINT, "FREE_EXTENTS TOTAL_EXTENTS EXTENT_SIZE")
        .unknowns(SqlType.BIGINT, "INITIAL_SIZE MAXIMUM_SIZE AUTOEXTEND_SIZE")
        .unknownWords("CREATION_TIME LAST_UPDATE_TIME LAST_ACCESS_TIME RECOVER_TIME")
        .unknownWord("TRANSACTION_COUNTER")
        .unknown("VERSION", SqlType.BIGINT)
        .unknownWords(
            "ROW_FORMAT TABLE_ROWS AVG_ROW_LENGTH DATA_LENGTH MAX_DATA_LENGTH INDEX_LENGTH")
        .unknown("DATA_FREE", SqlType.BIGINT)
        .unknownWords("CREATE_TIME UPDATE_TIME CHECK_TIME CHECKSUM STATUS EXTRA");
  }

  /** The histograms that ANALYZE TABLE makes on request, which mysqldump copies. */
  private static SystemTable columnStatistics() {
    return ListedTable.empty("COLUMN_STATISTICS")
        .unknownWords("SCHEMA_NAME TABLE_NAME COLUMN_NAME")
        .unknown("HISTOGRAM", SqlType.JSON);
  }

  private static SystemTable columnPrivileges() {
    return ListedTable.empty("COLUMN_PRIVILEGES")
        .unknownWords("GRANTEE TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME")
        .unknownWords("PRIVILEGE_TYPE IS_GRANTABLE");
  }
}
