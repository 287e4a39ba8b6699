package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to partitions across the network. Several threads may append at once.
 *
 * <p>A partition's first batch is held until a second comes or the rows are flushed, and is then
 * sent by a call that waits for its answer. So it can still go to another primary, and a small
 * insert is one message. Later batches are streamed.
 */
final class Outlets {
  private static final long MAX_HELD_BYTES = 16 << 20;

  private record Key(long tableId, int partition) {}

  private final PartitionAccess access;
  private final Map<Key, Outlet> outlets = new LinkedHashMap<>();
  private long heldBytes;

  Outlets(PartitionAccess access) {
    this.access = access;
  }

  /** {@code snapshot} is as in {@link WriteStep}. */
  void append(TableSchema table, int partition, long snapshot, Batch rows) {
    Outlet outlet;
    synchronized (this) {
      outlet =
          outlets.computeIfAbsent(
              new Key(table.id(), partition), _ -> new Outlet(table, partition, snapshot));
    }
    RowWriter writer = outlet.writerUnlessTaken(rows);
    if (writer != null) {
      writer.append(rows);
    }
  }

  /** Waits until the partitions have all rows, or throws why one has not. */
  void flush() {
    List<Outlet> open = takeAll();
    if (!open.isEmpty()) {
      Parallel.forEach(open, Outlet::flush);
    }
  }

  /** Drops the rows that are held, and waits until no other is on its way. */
  void abandon() {
    List<RowWriter> writers = takeAll().stream().flatMap(Outlet::writer).toList();
    writers.forEach(RowWriter::startFinishing);
    Parallel.attemptInTurn(writers, RowWriter::finish);
  }

  private synchronized List<Outlet> takeAll() {
    if (outlets.isEmpty()) {
      return List.of();
    }
    List<Outlet> open = new ArrayList<>(outlets.values());
    outlets.clear();
    heldBytes = 0;
    return open;
  }

  private synchronized boolean mayHold(Batch rows) {
    heldBytes += rows.sizeBytes();
    return heldBytes <= MAX_HELD_BYTES;
  }

  private final class Outlet {
    private final TableSchema table;
    private final int partition;
    private final long snapshot;
    private boolean begun;
    private @Nullable Batch held;
    private @Nullable RowWriter writer;

    Outlet(TableSchema table, int partition, long snapshot) {
      this.table = table;
      this.partition = partition;
      this.snapshot = snapshot;
    }

    synchronized @Nullable RowWriter writerUnlessTaken(Batch rows) {
      if (!begun && held == null) {
        held = rows;
        if (!mayHold(rows)) {
          sendHeld();
        }
        return null;
      }
      sendHeld();
      if (writer == null) {
        writer = access.openWriter(table, partition, snapshot);
      }
      return writer;
    }

    private void sendHeld() {
      Batch rows = held;
      if (rows != null) {
        held = null;
        access.append(table, partition, snapshot, rows);
        begun = true;
      }
    }

    synchronized void flush() {
      sendHeld();
      if (writer != null) {
        writer.finish();
      }
    }

    synchronized Stream<RowWriter> writer() {
      return Stream.ofNullable(writer);
    }
  }
}
