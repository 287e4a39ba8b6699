package io.teraleaf.cluster.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The partitions and tables that a transaction has touched, and in which steps. Any thread may use
 * it; it makes no calls, so its lock is never held for long.
 */
final class Footprint {
  private static final int NEVER = Integer.MAX_VALUE;

  /**
   * A transaction's use of one partition. Until a call has succeeded there, the partition has
   * nothing that the transaction needs, and another primary will do as well.
   */
  static final class Visit {
    private final int firstStep;
    private int firstChange = NEVER;
    private int lastChange;
    private @Nullable Participant participant;
    private volatile boolean begun;
    private boolean lost;

    /** The last version of the catalog that was found to have the participant's epoch. */
    private long checkedVersion;

    private Visit(int firstStep) {
      this.firstStep = firstStep;
    }

    /** Null until a call has succeeded, and the same from then on. */
    @Nullable Participant begunAt() {
      return begun ? participant : null;
    }
  }

  /** A table as the transaction first wrote to it, and about how many rows it has written. */
  record Written(TableSchema table, int firstStep, RowRouter router, AtomicLong rows) {}

  record Loss(int firstStep, Outage outage) {}

  /** In the order of first use, so the first with changes is the home. */
  private final Map<PartitionId, Visit> visits = new LinkedHashMap<>();

  private final Map<Long, Written> tables = new HashMap<>();

  /** How often the aggregator had lost its lease before the first write. */
  final long leaseLapses;

  Footprint(long leaseLapses) {
    this.leaseLapses = leaseLapses;
  }

  /**
   * Gives the newest version of a table and notes its use, in one go, so that whoever publishes a
   * newer one afterwards finds the use. Null while the table is frozen for this transaction.
   */
  synchronized @Nullable TableSchema startWriting(
      TableSchema table, int step, Directory directory, Function<TableSchema, RowRouter> routers) {
    TableSchema newest = directory.catalog().newest(table);
    Written earlier = tables.get(table.id());
    if (earlier == null && newest.evolution().frozen()) {
      return null;
    }
    if (newest.revision() != table.revision()
        || (earlier != null && newest.revision() != earlier.table().revision())) {
      throw Catalog.changed(table);
    }
    if (earlier == null) {
      tables.put(table.id(), new Written(newest, step, routers.apply(newest), new AtomicLong()));
    }
    return newest;
  }

  synchronized Written written(TableSchema table) {
    return requireNonNull(tables.get(table.id()));
  }

  synchronized List<Written> tables() {
    return new ArrayList<>(tables.values());
  }

  synchronized boolean usesVersionBefore(TableSchema table) {
    Written written = tables.get(table.id());
    return written != null && written.table().version() < table.version();
  }

  synchronized long rowsWritten() {
    long rows = 0;
    for (Written written : tables.values()) {
      rows += written.rows().get();
    }
    return rows;
  }

  /** Notes a call that is about to be made. */
  synchronized Visit visit(PartitionId partition, int step, boolean changes) {
    Visit visit = visits.get(partition);
    if (changes && (visit == null || visit.firstChange == NEVER)) {
      requireOneDatabase(partition.databaseId());
    }
    if (visit == null) {
      visit = new Visit(step);
      visits.put(partition, visit);
    }
    if (changes) {
      visit.firstChange = Math.min(visit.firstChange, step);
      visit.lastChange = step;
    }
    return visit;
  }

  /** Notes where a first call goes, by this version of the catalog or a later one. */
  synchronized void place(Visit visit, Participant participant, long catalogVersion) {
    visit.participant = participant;
    visit.checkedVersion = catalogVersion;
  }

  synchronized void markBegun(Visit visit) {
    visit.begun = true;
  }

  /** For a partition that has answered that it no longer has the transaction. */
  synchronized void markLost(Primary primary) {
    Visit visit = visits.get(primary.partition());
    if (visit != null && visit.begun) {
      visit.lost = true;
    }
  }

  /** Dropping one database would take another's commit decisions with it. */
  private void requireOneDatabase(long databaseId) {
    for (Map.Entry<PartitionId, Visit> other : visits.entrySet()) {
      if (other.getValue().firstChange != NEVER && other.getKey().databaseId() != databaseId) {
        throw SqlException.notSupported("writing to several databases in one transaction");
      }
    }
  }

  /**
   * Of the partitions that have lost the transaction with a contact or an epoch, the first used.
   */
  synchronized @Nullable Loss firstLoss(Catalog catalog) {
    for (Visit visit : visits.values()) {
      Participant participant = visit.begunAt();
      if (participant != null) {
        if (visit.checkedVersion < catalog.version()) {
          visit.checkedVersion = catalog.version();
          visit.lost |= participant.primary().isSupersededIn(catalog);
        }
        if (visit.lost || !participant.leaf().isReachable()) {
          return new Loss(visit.firstStep, participant.lost());
        }
      }
    }
    return null;
  }

  List<Participant> changed() {
    return select(visit -> visit.firstChange != NEVER);
  }

  List<Participant> onlyLocked() {
    return select(visit -> visit.firstChange == NEVER);
  }

  List<Leaf> leaves() {
    return select(_ -> true).stream().map(Participant::leaf).distinct().toList();
  }

  /** Gives the partitions that may have changes from a step on, which the caller undoes. */
  synchronized List<Participant> takeChangesFrom(int step) {
    List<Participant> changed = new ArrayList<>();
    for (Visit visit : visits.values()) {
      if (visit.lastChange >= step) {
        if (visit.participant != null) {
          changed.add(visit.participant);
        }
        boolean whole = visit.firstChange >= step;
        visit.firstChange = whole ? NEVER : visit.firstChange;
        visit.lastChange = whole ? 0 : step - 1;
      }
    }
    return changed;
  }

  /** Gives and forgets the partitions that were first used from a step on. */
  synchronized List<Participant> takeVisitsFrom(int step) {
    List<Participant> taken = select(visit -> visit.firstStep >= step);
    visits.values().removeIf(visit -> visit.firstStep >= step);
    return taken;
  }

  synchronized void forgetTablesFrom(int step) {
    tables.values().removeIf(written -> written.firstStep() >= step);
  }

  private synchronized List<Participant> select(Predicate<Visit> wanted) {
    List<Participant> selected = new ArrayList<>(visits.size());
    for (Visit visit : visits.values()) {
      if (visit.participant != null && wanted.test(visit)) {
        selected.add(visit.participant);
      }
    }
    return selected;
  }
}
