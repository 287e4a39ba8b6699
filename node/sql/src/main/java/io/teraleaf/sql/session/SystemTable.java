package io.teraleaf.sql.session;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of {@code information_schema}, whose rows the server lists when a query is planned. */
public interface SystemTable {
  String DATABASE = "information_schema";

  /** The table that SHOW PARTITIONS lists. Its first column is the database's name. */
  String PARTITIONS = "DATABASE_PARTITIONS";

  /** The names of this database and of its tables are matched without regard to case. */
  static boolean isDatabase(@Nullable String name) {
    return DATABASE.equalsIgnoreCase(name);
  }

  /** Its database is {@link #DATABASE}, and its id is 0. */
  TableSchema schema();

  /** The rows as they are now, each value of its column's type. */
  List<List<Value>> rows();

  /**
   * The same table, which is free to leave out the rows about other databases and tables. Tools ask
   * about each table in turn, so to list them all each time would take quadratic time.
   *
   * @param database the only {@code TABLE_SCHEMA} that is wanted, if there is one
   * @param table the only {@code TABLE_NAME} that is wanted, if there is one
   */
  default SystemTable about(@Nullable String database, @Nullable String table) {
    return this;
  }
}
