package io.teraleaf.sql.session;

import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.expression.Expression.Literal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A connection and the catalog, as one statement sees them. */
public interface SessionView {
  @Nullable String currentDatabase();

  /** The value of {@code time_zone}, such as {@code SYSTEM} or {@code +02:00}. */
  String timeZone();

  DateOrder dateOrder();

  SqlMode sqlMode();

  /** Whether an UPDATE or a DELETE needs a key or a LIMIT. */
  boolean safeUpdates();

  /** Changes whenever a database, a table or an account does. Read before anything is looked up. */
  long catalogVersion();

  /** The next value of a table's AUTO_INCREMENT counter. */
  long nextAutoIncrement(TableSchema table);

  Optional<DatabaseView> database(String name);

  /** A table that all connections see. */
  Optional<TableSchema> table(String database, String name);

  /** A table of this connection, which hides any other table or view of its name. */
  Optional<TableSchema> temporaryTable(String database, String name);

  /** Zero, unless the connection has temporary tables, and so can share no plan with others. */
  long namespace();

  /** None if there is no such database. */
  StoredObjects objects(String database);

  Users users();

  /**
   * Whom the connection is logged in as.
   *
   * @throws SqlException if that account has been dropped
   */
  User loggedIn();

  /** Whose privileges count: those of the login, or of the definer of a running procedure. */
  User user();

  default Account account() {
    return user().account();
  }

  /** For a statement that serves once; a plan must not keep it. */
  default Instant now() {
    return Instant.now();
  }

  Statistics statistics();

  OptimizerRules optimizerRules();

  /** In any order. */
  List<String> databaseNames();

  /** The tables of a database that exists, in any order. */
  List<String> tableNames(String database);

  /** The tables of {@code information_schema}, of which the methods above know nothing. */
  List<SystemTable> systemTables();

  /**
   * The value of a variable. A user variable that was never set is a NULL.
   *
   * @throws SqlException if there is no such system variable
   */
  Literal variable(Variable variable);

  /** Makes reading a user variable an error until it is next set, as its value is not known. */
  default void forget(Variable variable) {
    throw SqlException.notSupported("setting a user variable in a function");
  }

  Literal function(SessionFunction function);

  /** The rows of SHOW VARIABLES, in any order. */
  Map<String, String> variables(boolean global);

  /** The rows of SHOW STATUS, in any order. */
  Map<String, String> status(boolean global);
}
