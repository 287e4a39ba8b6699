package io.teraleaf.storage.state;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SnapshotBuilder;
import io.teraleaf.storage.table.TableLimits;
import io.teraleaf.storage.table.TableVersions;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the log's changes add up to: tables, prepared transactions and decisions. Live changes and
 * replayed ones take the same path. One lock guards it all, and is never held for a disk call.
 */
public final class PartitionState {
  /** So that a statement which races with a drop fails instead of finding an empty table. */
  private static final int MAX_REMEMBERED_DROPS = 4096;

  /** A transaction that may still commit at this timestamp or later. */
  private record Undecided(long timestamp, Set<Long> tableIds) {}

  private final HybridClock clock;
  private final SegmentFolder folder;
  private final WriteMemory memory;
  private final TableLimits limits;

  private final Map<Long, TableVersions> tables = new LinkedHashMap<>();
  private final SequencedSet<Long> droppedTables = new LinkedHashSet<>();
  private final Map<Long, Change.Prepare> prepared = new LinkedHashMap<>();
  private final Map<Long, Long> decisions = new LinkedHashMap<>();
  private final Map<Long, Undecided> undecided = new HashMap<>();
  private long newestTimestamp;
  private long oldestReader = Long.MIN_VALUE;
  private long earliestRetirement = Long.MAX_VALUE;
  private boolean upkeepDue;
  private boolean closed;
  private @Nullable Throwable applyFailure;

  public PartitionState(
      HybridClock clock, SegmentFolder folder, WriteMemory memory, TableLimits limits) {
    this.clock = clock;
    this.folder = folder;
    this.memory = memory;
    this.limits = limits;
  }

  /** Gives the timestamp for a commit or prepare; readers from then on wait for its outcome. */
  public synchronized long announce(long transactionId, List<Write> writes, long aboveTimestamp) {
    Set<Long> tableIds = Write.tablesOf(writes);
    requireUsable();
    tableIds.forEach(this::requireNotDropped);
    clock.observe(aboveTimestamp);
    long timestamp = clock.next();
    undecided.put(transactionId, new Undecided(timestamp, tableIds));
    return timestamp;
  }

  /** Stops readers from waiting for a transaction, unless it is prepared. */
  public synchronized void withdraw(long transactionId) {
    if (!prepared.containsKey(transactionId)) {
      undecided.remove(transactionId);
      notifyAll();
    }
  }

  /** Fails if a reader could not be served, or a transaction's outcome could not be told. */
  public synchronized void requireUsable() {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "The partition has been closed or dropped");
    }
    if (applyFailure != null) {
      throw new SqlException(
          ErrorCode.STORAGE_FAILURE,
          "The partition is behind its log until the node is restarted: " + applyFailure,
          applyFailure);
    }
  }

  public synchronized void addVisible(
      long tableId, long timestamp, Duration waitLimit, SnapshotBuilder snapshot) {
    clock.observe(timestamp);
    if (isUndecided(tableId, timestamp)) {
      awaitDecisions(tableId, timestamp, waitLimit);
    }
    requireUsable();
    TableVersions table = tables.get(tableId);
    if (table != null) {
      table.addVisible(timestamp, snapshot);
    } else {
      requireNotDropped(tableId);
    }
  }

  /** Looks at a table under the lock; empty if there is none. */
  public synchronized <T> Optional<T> inspect(long tableId, Function<TableVersions, T> reader) {
    requireUsable();
    return Optional.ofNullable(tables.get(tableId)).map(reader);
  }

  /** Looks at every table under the lock; a closed partition has none. */
  public synchronized <T> List<T> inspectAll(Function<TableVersions, T> reader) {
    return tables.values().stream().map(reader).toList();
  }

  /** Adds a reference to live runs of a table, unless it has been dropped. */
  public synchronized void retain(long tableId, List<Run> runs) {
    if (!tables.containsKey(tableId)) {
      throw tableChanged();
    }
    runs.forEach(Run::retain);
  }

  public synchronized Set<Long> tableIds() {
    requireUsable();
    return new LinkedHashSet<>(tables.keySet());
  }

  public synchronized void requireNotDropped(long tableId) {
    if (droppedTables.contains(tableId)) {
      throw tableChanged();
    }
  }

  public static SqlException tableChanged() {
    return new SqlException(
        ErrorCode.TABLE_CHANGED, "Table definition has changed, please retry transaction");
  }

  /** Whether the table exists; fails if it was dropped. */
  public synchronized boolean hasTable(long tableId) {
    requireNotDropped(tableId);
    return tables.containsKey(tableId);
  }

  /** Drops a table that has nothing here, which needs no record; false if it does exist. */
  public synchronized boolean dropIfAbsent(long tableId) {
    if (tables.containsKey(tableId)) {
      return false;
    }
    dropTable(tableId);
    return true;
  }

  public synchronized boolean isPrepared(long transactionId) {
    requireUsable();
    return prepared.containsKey(transactionId);
  }

  public synchronized List<InDoubt> inDoubt() {
    requireUsable();
    return prepared.values().stream()
        .map(prepare -> new InDoubt(prepare.transactionId(), prepare.timestamp(), prepare.home()))
        .toList();
  }

  public synchronized OptionalLong decisionOf(long transactionId) {
    requireUsable();
    Long timestamp = decisions.get(transactionId);
    return timestamp == null ? OptionalLong.empty() : OptionalLong.of(timestamp);
  }

  public synchronized List<Decision> decisions() {
    requireUsable();
    return decisions.entrySet().stream()
        .map(entry -> new Decision(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** Whether a flush or a merge may have become due since the last call. */
  public synchronized boolean takeUpkeepDue() {
    boolean due = upkeepDue;
    upkeepDue = false;
    return due;
  }

  public synchronized void releaseBefore(long timestamp) {
    oldestReader = Math.max(oldestReader, timestamp);
    if (earliestRetirement <= oldestReader) {
      releaseRetired(oldestReader);
    }
  }

  /** See {@link TableVersions#evictRetiredBuffer}. */
  public synchronized boolean evictRetiredBuffer(long tableId, Duration grace) {
    TableVersions table = tables.get(tableId);
    return table != null && table.evictRetiredBuffer(oldestReader, grace);
  }

  /** Lets go of all files and memory. */
  public synchronized void close() {
    closed = true;
    tables.values().forEach(TableVersions::close);
    tables.clear();
    for (Change.Prepare prepare : prepared.values()) {
      prepare.newRuns().forEach(Run::release);
      memory.release(rowBytes(prepare));
    }
    prepared.clear();
    undecided.clear();
    notifyAll();
  }

  /** The files of what a replayed change retires may be gone already. */
  synchronized void replay(Change change) {
    apply(change);
    if (change instanceof Change.Replace replace && tables.containsKey(replace.tableId())) {
      earliestRetirement =
          requireNonNull(tables.get(replace.tableId())).releaseBefore(Long.MAX_VALUE);
    }
  }

  synchronized void apply(Change change) {
    requireUsable();
    try {
      switch (change) {
        case Change.CreateTable(TableSchema schema) -> {
          if (!droppedTables.contains(schema.id())) {
            tables.putIfAbsent(schema.id(), new TableVersions(schema, memory));
          }
        }
        case Change.DropTable(long tableId) -> dropTable(tableId);
        case Change.Commit commit -> commit(commit);
        case Change.Prepare prepare -> prepare(prepare);
        case Change.CommitPrepared(long transactionId, long timestamp) ->
            endPrepared(transactionId).ifPresent(writes -> add(writes, timestamp));
        case Change.AbortPrepared(long transactionId) ->
            endPrepared(transactionId)
                .ifPresent(writes -> Write.runsOf(writes).forEach(Run::discard));
        case Change.ForgetDecision(long transactionId) -> decisions.remove(transactionId);
        case Change.SealBuffer(long tableId) ->
            Optional.ofNullable(tables.get(tableId)).ifPresent(TableVersions::sealBuffer);
        case Change.Replace replace -> replace(replace);
      }
    } catch (RuntimeException | Error e) {
      applyFailure = e;
      throw e;
    }
  }

  synchronized void write(ByteWriter out) {
    requireUsable();
    out.writeLong(newestTimestamp);
    out.writeList(tables.values(), (_, table) -> table.write(out));
    out.writeList(droppedTables, ByteWriter::writeLongCount);
    out.writeList(prepared.values(), ChangeCodec::write);
    out.writeList(
        decisions(),
        (_, decision) -> {
          out.writeLongCount(decision.transactionId());
          out.writeLong(decision.timestamp());
        });
  }

  synchronized void read(ByteReader in) {
    observe(in.readLong());
    in.readList(_ -> TableVersions.read(in, folder, memory))
        .forEach(table -> tables.put(table.schema().id(), table));
    droppedTables.addAll(in.readList(ByteReader::readLongCount));
    in.readList(_ -> ChangeCodec.read(in, folder)).forEach(this::apply);
    in.readList(_ -> new Decision(in.readLongCount(), in.readLong()))
        .forEach(decision -> decisions.put(decision.transactionId(), decision.timestamp()));
  }

  private void commit(Change.Commit commit) {
    add(commit.writes(), commit.timestamp());
    if (commit.decides()) {
      decisions.put(commit.transactionId(), commit.timestamp());
    }
    withdraw(commit.transactionId());
  }

  private void prepare(Change.Prepare prepare) {
    observe(prepare.timestamp());
    prepared.put(prepare.transactionId(), prepare);
    undecided.put(
        prepare.transactionId(),
        new Undecided(prepare.timestamp(), Write.tablesOf(prepare.writes())));
    memory.charge(rowBytes(prepare));
  }

  private Optional<List<Write>> endPrepared(long transactionId) {
    Change.Prepare prepare = prepared.remove(transactionId);
    if (prepare == null) {
      return Optional.empty();
    }
    memory.release(rowBytes(prepare));
    withdraw(transactionId);
    return Optional.of(prepare.writes());
  }

  private void add(List<Write> writes, long timestamp) {
    observe(timestamp);
    for (Write write : writes) {
      TableVersions table = tables.get(write.tableId());
      if (table == null) {
        Write.runsOf(List.of(write)).forEach(Run::discard);
        continue;
      }
      switch (write) {
        case Write.Rows rows -> table.addRows(rows.rows(), timestamp);
        case Write.Segments segments -> table.addRun(segments.run(), timestamp);
      }
      upkeepDue |= write instanceof Write.Segments || table.isFlushDue(limits);
    }
  }

  private void replace(Change.Replace replace) {
    TableVersions table = tables.get(replace.tableId());
    if (table == null) {
      replace.newRuns().forEach(Run::discard);
      return;
    }
    long retirement = table.replace(replace.pieceIds(), replace.newRuns());
    earliestRetirement = Math.min(earliestRetirement, retirement);
    releaseBefore(oldestReader);
    upkeepDue = true;
  }

  private void releaseRetired(long timestamp) {
    earliestRetirement = Long.MAX_VALUE;
    for (TableVersions table : tables.values()) {
      earliestRetirement = Math.min(earliestRetirement, table.releaseBefore(timestamp));
    }
  }

  private void dropTable(long tableId) {
    Optional.ofNullable(tables.remove(tableId)).ifPresent(TableVersions::drop);
    droppedTables.add(tableId);
    if (droppedTables.size() > MAX_REMEMBERED_DROPS) {
      droppedTables.removeFirst();
    }
  }

  private void observe(long timestamp) {
    newestTimestamp = Math.max(newestTimestamp, timestamp);
    clock.observe(timestamp);
  }

  private boolean isUndecided(long tableId, long timestamp) {
    for (Undecided transaction : undecided.values()) {
      if (transaction.timestamp() <= timestamp && transaction.tableIds().contains(tableId)) {
        return true;
      }
    }
    return false;
  }

  private synchronized void awaitDecisions(long tableId, long timestamp, Duration waitLimit) {
    long deadline = System.nanoTime() + waitLimit.toNanos();
    while (isUndecided(tableId, timestamp)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new SqlException(
            ErrorCode.LOCK_WAIT_TIMEOUT,
            "Lock wait timeout exceeded: a commit that this statement may see is still undecided");
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlException.interrupted();
      }
    }
  }

  private static long rowBytes(Change.Prepare prepare) {
    return prepare.writes().stream()
        .mapToLong(write -> write instanceof Write.Rows rows ? rows.rows().sizeBytes() : 0)
        .sum();
  }
}
