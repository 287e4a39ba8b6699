package io.teraleaf.cluster.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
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

  private static final class Visit {
    final Participant participant;
    final int firstStep;
    int firstChange = NEVER;
    int lastChange;

    Visit(Participant participant, int firstStep) {
      this.participant = participant;
      this.firstStep = firstStep;
    }
  }

  /** A table as the transaction first wrote to it, and about how many rows it has written. */
  record Written(TableSchema table, int firstStep, RowRouter router, AtomicLong rows) {}

  record Loss(int firstStep, SqlException error) {}

  /** In the order of first use, so the first with changes is the home. */
  private final Map<PartitionId, Visit> visits = new LinkedHashMap<>();

  private final Map<Long, Written> tables = new HashMap<>();

  /**
   * Gives the newest version of a table and notes its use, in one go, so that whoever publishes a
   * newer one afterwards finds the use.
   */
  synchronized TableSchema startWriting(
      TableSchema table, int step, Directory directory, Function<TableSchema, RowRouter> routers) {
    TableSchema newest = directory.catalog().newest(table);
    if (!tables.containsKey(table.id())) {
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

  long rowsWritten() {
    return tables().stream().mapToLong(written -> written.rows().get()).sum();
  }

  /** Notes a call that is about to be made, and gives the step of the partition's first. */
  synchronized int visit(Participant participant, int step, boolean changes) {
    Visit visit = visits.get(participant.partition());
    if (changes && (visit == null || visit.firstChange == NEVER)) {
      requireOneDatabase(participant.partition().databaseId());
    }
    if (visit == null) {
      visit = new Visit(participant, step);
      visits.put(participant.partition(), visit);
    }
    // Fails if the leaf has since come back without what the transaction had there.
    visit.participant.requireReachable();
    if (changes) {
      visit.firstChange = Math.min(visit.firstChange, step);
      visit.lastChange = step;
    }
    return visit.firstStep;
  }

  /** Dropping one database would take another's commit decisions with it. */
  private void requireOneDatabase(long databaseId) {
    for (Visit other : visits.values()) {
      if (other.firstChange != NEVER && other.participant.partition().databaseId() != databaseId) {
        throw SqlException.notSupported("writing to several databases in one transaction");
      }
    }
  }

  /** Of the partitions whose leaf has been lost, the first that was used. */
  synchronized @Nullable Loss firstLoss() {
    for (Visit visit : visits.values()) {
      if (!visit.participant.leaf().isReachable()) {
        return new Loss(visit.firstStep, visit.participant.lost());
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
        changed.add(visit.participant);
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
    taken.forEach(participant -> visits.remove(participant.partition()));
    return taken;
  }

  synchronized void forgetTablesFrom(int step) {
    tables.values().removeIf(written -> written.firstStep() >= step);
  }

  private synchronized List<Participant> select(Predicate<Visit> wanted) {
    List<Participant> selected = new ArrayList<>(visits.size());
    for (Visit visit : visits.values()) {
      if (wanted.test(visit)) {
        selected.add(visit.participant);
      }
    }
    return selected;
  }
}
