package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.LockedTables;
import io.teraleaf.cluster.aggregator.NamedLocks;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.TableLock;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.expression.ConnectionLocks;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table locks and named locks of one connection, and its waits for the tables of others. */
final class SessionLocks implements LockedTables.User {
  private final Directory directory;
  private final LockedTables tables;
  private final NamedLocks.Holder named;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;

  /** By LOCK TABLES. */
  private @Nullable TableLock held;

  /** By FLUSH TABLES WITH READ LOCK. */
  private @Nullable TableLock heldOnEverything;

  /** Set before the catalog's locks are looked at, so that a new lock finds it or is found. */
  private volatile @Nullable Statement running;

  private volatile boolean waiting;

  SessionLocks(
      Aggregator aggregator,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation) {
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
    directory = aggregator.directory();
    tables = aggregator.lockedTables();
    named =
        aggregator.namedLocks().newHolder(state.client().connectionId(), cancellation::isCancelled);
    tables.add(this);
  }

  ConnectionLocks named() {
    return named;
  }

  /** From any thread: the state in the process list. */
  String activity() {
    if (waiting) {
      return "Waiting for table metadata lock";
    }
    if (named.isWaiting()) {
      return "User lock";
    }
    return transaction.isWaitingForLock() ? "Waiting for row lock" : "executing";
  }

  /**
   * Tells whether the statement may run. If not, it has waited, and its plan may be out of date.
   */
  boolean admit(Statement statement) {
    running = statement;
    List<TableLock> locks = directory.catalog().tableLocks();
    if (named.hasLostAny() || isMissing(held, locks) || isMissing(heldOnEverything, locks)) {
      throw loseAll();
    }
    if (locks.isEmpty()) {
      return true;
    }
    List<TableUse> direct = TableUse.of(statement);
    direct.forEach(this::checkAgainstOwn);
    List<TableUse> uses = withCascades(direct);
    // A holder has all that it may use, and a later lock waits for its statement.
    if (held != null || heldOnEverything != null || !isBlocked(uses)) {
      return true;
    }
    running = null;
    // Its rows may be what the lock, or the next one, is waiting for.
    Duration limit =
        transaction.hasWritten(_ -> true)
            ? state.variables.lockWait()
            : state.variables.tableWait();
    long deadline = System.nanoTime() + limit.toNanos();
    waiting = true;
    try {
      tables.await(() -> !isBlocked(uses), deadline, cancellation::isCancelled);
    } finally {
      waiting = false;
    }
    return false;
  }

  void endStatement() {
    running = null;
  }

  @Override
  public boolean isInTheWayOf(TableLock lock) {
    Statement statement = running;
    return statement != null
        && withCascades(TableUse.of(statement)).stream().anyMatch(lock::blocks);
  }

  private boolean isBlocked(List<TableUse> uses) {
    return directory.catalog().tableLocks().stream()
        .anyMatch(lock ->
            uses.stream().anyMatch(lock::blocks)
                && !transaction.hasWritten(table -> LockedTables.awaitsWriterOf(lock, table)));
  }

  private static boolean isMissing(@Nullable TableLock own, List<TableLock> locks) {
    return own != null && locks.stream().noneMatch(own::hasIdOf);
  }

  private SqlException loseAll() {
    transaction.rollback();
    releaseAll();
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "This aggregator was offline, so the connection has lost its locks and its transaction");
  }

  /** A holder that could wait for other tables could be part of a deadlock. */
  private void checkAgainstOwn(TableUse use) {
    if (heldOnEverything != null && use.writes()) {
      throw conflictingReadLock();
    }
    if (held == null) {
      return;
    }
    String table = use.table();
    if (table == null) {
      throw tablesAreLocked();
    }
    Statement.TableName name = new Statement.TableName(use.database(), table);
    if (held.written().contains(name) || state.temporaryTable(use.database(), table).isPresent()) {
      return;
    }
    if (!held.read().contains(name)) {
      throw new SqlException(
          ErrorCode.TABLE_NOT_LOCKED, "Table '" + table + "' was not locked with LOCK TABLES");
    }
    if (use.writes()) {
      throw new SqlException(
          ErrorCode.TABLE_LOCKED_FOR_READ,
          "Table '" + table + "' was locked with a READ lock and can't be updated");
    }
  }

  /** Adds the tables whose rows foreign keys may change with those that are written. */
  private List<TableUse> withCascades(List<TableUse> direct) {
    Catalog catalog = directory.catalog();
    List<TableUse> uses = new ArrayList<>(new LinkedHashSet<>(direct));
    for (int next = 0; next < uses.size(); next++) {
      TableUse parent = uses.get(next);
      if (parent.writes()) {
        catalog.database(parent.database()).stream()
            .flatMap(database -> database.sharedTables().stream())
            .filter(child -> follows(child, parent))
            .map(child -> new TableUse(child.database(), child.name(), true))
            .filter(use -> !uses.contains(use))
            .forEach(uses::add);
      }
    }
    return uses;
  }

  private static boolean follows(TableSchema child, TableUse parent) {
    return child.constraints().readyForeignKeys().stream()
        .anyMatch(key ->
            key.parent().equals(parent.table())
                && (key.onDelete().changesChildren() || key.onUpdate().changesChildren()));
  }

  void lock(List<TableUse> wanted) {
    transaction.commit();
    releaseTables();
    Set<Statement.TableName> read = new HashSet<>();
    Set<Statement.TableName> written = new HashSet<>();
    for (TableUse use : withCascades(wanted)) {
      (use.writes() ? written : read)
          .add(new Statement.TableName(use.database(), requireNonNull(use.table())));
    }
    if (heldOnEverything != null && !written.isEmpty()) {
      throw conflictingReadLock();
    }
    held = take(false, read, written);
  }

  void flush(boolean locksEverything) {
    if (locksEverything && held != null) {
      throw tablesAreLocked();
    }
    transaction.commit();
    if (locksEverything && heldOnEverything == null) {
      heldOnEverything = take(true, Set.of(), Set.of());
    }
  }

  private TableLock take(
      boolean everything, Set<Statement.TableName> read, Set<Statement.TableName> written) {
    waiting = true;
    try {
      return tables.lock(
          everything, read, written, state.variables.tableWait(), cancellation::isCancelled);
    } finally {
      waiting = false;
    }
  }

  /** What BEGIN does first: the lock on everything stays, so that a dump can take its snapshot. */
  void leaveTables() {
    if (held != null) {
      try {
        transaction.commit();
      } finally {
        releaseTables();
      }
    }
  }

  void unlock() {
    try {
      leaveTables();
    } finally {
      releaseEverything();
    }
  }

  private void releaseTables() {
    Optional.ofNullable(held).ifPresent(tables::unlock);
    held = null;
  }

  private void releaseEverything() {
    Optional.ofNullable(heldOnEverything).ifPresent(tables::unlock);
    heldOnEverything = null;
  }

  private void releaseAll() {
    releaseTables();
    releaseEverything();
    named.releaseAll();
  }

  void close() {
    tables.remove(this);
    releaseAll();
  }

  private static SqlException conflictingReadLock() {
    return new SqlException(
        ErrorCode.CONFLICTING_READ_LOCK,
        "Can't execute the query because you have a conflicting read lock");
  }

  private static SqlException tablesAreLocked() {
    return new SqlException(
        ErrorCode.TABLES_ARE_LOCKED,
        "Can't execute the given command because you have active locked tables");
  }
}
