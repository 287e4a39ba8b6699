package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction: statements one after another, and then a commit or a rollback. One that
 * only reads costs nothing on the leaves.
 *
 * <p>If a leaf is lost with some of its rows, it is rolled back, and whatever is asked of it
 * afterwards, but for {@link #rollback}, fails with error 1402.
 */
public final class Transaction implements AutoCloseable {
  private static final long NO_TIMESTAMP = -1;

  private record Written(TableSchema table, RowRouter router) {}

  private final Coordinator coordinator;
  private final long id;
  private final Isolation isolation;
  private final boolean readOnly;

  /** What completed statements wrote; the first participant is the home. */
  private final Map<PartitionId, Participant> participants = new LinkedHashMap<>();

  private final Map<Long, Written> tables = new HashMap<>();
  private @Nullable StatementScope statement;
  private @Nullable RuntimeException rollbackCause;
  private long timestamp = NO_TIMESTAMP;
  private int statementCount;
  private boolean ended;

  Transaction(Coordinator coordinator, long id, Isolation isolation, boolean readOnly) {
    this.coordinator = coordinator;
    this.id = id;
    this.isolation = isolation;
    this.readOnly = readOnly;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** The previous statement must have been closed. */
  public synchronized StatementScope startStatement() {
    if (ended || statement != null) {
      throw new IllegalStateException("the transaction has ended or is in a statement");
    }
    statement = new StatementScope(coordinator, this, id, ++statementCount);
    return statement;
  }

  /**
   * Returns once the rows are durable and every later statement sees them. The transaction is over
   * even if this fails: with 1402 if it was rolled back, or with 1180 if the outcome is unknown.
   */
  public void commit() {
    closeStatement();
    synchronized (this) {
      if (ended) {
        throw new IllegalStateException("the transaction has ended");
      }
      ended = true;
      releaseTimestamp();
      requireIntact();
      if (participants.isEmpty()) {
        return;
      }
      try {
        Catalog catalog = coordinator.directory.catalog();
        tables.values().forEach(written -> catalog.databaseOf(written.table()));
      } catch (SqlException e) {
        abandon(e);
        throw Leaf.rolledBack(e);
      }
      coordinator.protocol.commit(id, List.copyOf(participants.values()));
    }
  }

  /** Never fails, and does nothing once the transaction is over. */
  public void rollback() {
    closeStatement();
    synchronized (this) {
      if (!ended) {
        ended = true;
        releaseTimestamp();
        abortParticipants();
      }
    }
  }

  @Override
  public void close() {
    rollback();
  }

  private void closeStatement() {
    StatementScope open;
    synchronized (this) {
      open = statement;
    }
    if (open != null) {
      open.close();
    }
  }

  /** Call after looking up the leaves: if our own contacts still stand, those hold our rows. */
  synchronized long readTimestamp() {
    requireIntact();
    if (timestamp == NO_TIMESTAMP) {
      timestamp = coordinator.timestamps.acquire();
    }
    return timestamp;
  }

  /** Checks that the transaction may write to the table; call after looking up the leaves. */
  synchronized RowRouter routerFor(TableSchema table, Database database) {
    requireIntact();
    if (participants.keySet().stream().anyMatch(other -> other.databaseId() != database.id())) {
      // Dropping one database would take the other's commit decisions with it.
      throw SqlException.notSupported("writing to several databases in one transaction");
    }
    Written earlier = tables.get(table.id());
    int partitions = database.partitionCount();
    return earlier != null
        ? earlier.router()
        : new RowRouter(table, partitions, () -> coordinator.nextTurn(table, partitions));
  }

  /** The partitions that hold rows of completed statements. */
  synchronized Set<PartitionId> partitions() {
    return Set.copyOf(participants.keySet());
  }

  synchronized void keep(TableSchema table, RowRouter router, Collection<Participant> written) {
    tables.put(table.id(), new Written(table, router));
    written.forEach(each -> participants.putIfAbsent(each.partition(), each));
  }

  /** Takes a statement's rows back. Where that fails, the whole transaction has to go. */
  synchronized void undo(int statementNumber, Collection<Participant> written) {
    Set<PartitionId> earlier = partitions();
    List<RuntimeException> failures =
        Parallel.attemptEach(
            written,
            each -> {
              if (earlier.contains(each.partition())) {
                each.leaf().undoStatement(each.partition(), id, statementNumber);
              } else if (each.leaf().isReachable()) {
                each.leaf().abort(each.partition(), id);
              }
            });
    if (!failures.isEmpty()) {
      abandon(failures.getFirst());
    }
  }

  synchronized void endStatement() {
    statement = null;
    if (isolation == Isolation.READ_COMMITTED) {
      releaseTimestamp();
    }
  }

  private void requireIntact() {
    try {
      participants.values().forEach(CommitProtocol::requireReachable);
    } catch (SqlException e) {
      abandon(e);
    }
    if (rollbackCause != null) {
      throw Leaf.rolledBack(rollbackCause);
    }
  }

  private void abandon(RuntimeException cause) {
    rollbackCause = cause;
    abortParticipants();
  }

  private void abortParticipants() {
    if (!participants.isEmpty()) {
      coordinator.protocol.abort(id, participants.values());
      participants.clear();
    }
  }

  private void releaseTimestamp() {
    if (timestamp != NO_TIMESTAMP) {
      coordinator.timestamps.release(timestamp);
      timestamp = NO_TIMESTAMP;
    }
  }
}
