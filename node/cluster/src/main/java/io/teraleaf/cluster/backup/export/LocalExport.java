package io.teraleaf.cluster.backup.export;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.PackedFiles;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The export of a partition in this process. */
final class LocalExport implements Export {
  private record Open(
      long tableId, TableSnapshot snapshot, RowFiles rows, Iterator<SegmentRows> segments) {}

  /** The tables whose rows in memory are still to come, rowstores first. */
  private final Deque<Open> inMemory = new ArrayDeque<>();

  private final Deque<Open> onDisk = new ArrayDeque<>();
  private final Map<Content.Kind, MemorySegment> offered = new EnumMap<>(Content.Kind.class);
  private final Runnable onDamage;

  LocalExport(Runnable onDamage) {
    this.onDamage = onDamage;
  }

  /** Takes over the snapshot. */
  void add(TableSchema table, TableSnapshot snapshot) {
    RowFiles rows = new RowFiles(snapshot.memoryRows(), table.columns().size());
    Open open = new Open(table.id(), snapshot, rows, snapshot.segments().iterator());
    if (table.options().rowstore()) {
      inMemory.addFirst(open);
    } else {
      inMemory.addLast(open);
    }
  }

  @Override
  public @Nullable Offer next(Stage stage) {
    offered.clear();
    return switch (stage) {
      case MEMORY -> nextInMemory();
      case SEGMENTS -> nextSegment();
    };
  }

  private @Nullable Offer nextInMemory() {
    while (!inMemory.isEmpty()) {
      Open table = inMemory.getFirst();
      RowFiles.Encoded file = table.rows().next();
      if (file != null) {
        Content content = offer(Content.Kind.ROWS, file.bytes());
        return new Offer(table.tableId(), new Part(content, 0, null, file.rows()));
      }
      inMemory.removeFirst();
      if (table.segments().hasNext()) {
        onDisk.add(table);
      } else {
        table.snapshot().close();
      }
    }
    return null;
  }

  private @Nullable Offer nextSegment() {
    while (!onDisk.isEmpty()) {
      Open table = onDisk.getFirst();
      while (table.segments().hasNext()) {
        SegmentRows rows = table.segments().next();
        if (rows.visibleCount() > 0) {
          return new Offer(table.tableId(), partOf(rows));
        }
      }
      onDisk.removeFirst().snapshot().close();
    }
    return null;
  }

  private Part partOf(SegmentRows rows) {
    if (rows.picked() != null) {
      throw new IllegalStateException("a snapshot without a seek has picked rows");
    }
    Segment segment = rows.segment();
    Content content = offer(Content.Kind.SEGMENT, segment.bytes());
    try {
      // After the digest, so that damage at any moment is caught by one of the two.
      segment.verify();
    } catch (SqlException e) {
      onDamage.run();
      throw e;
    }
    long[] deleted = rows.deleted();
    return new Part(
        content,
        segment.id(),
        deleted == null || rows.deletedCount() == 0
            ? null
            : offer(
                Content.Kind.DELETED, MemorySegment.ofArray(PackedFiles.encodeDeleted(deleted))),
        rows.visibleCount());
  }

  private Content offer(Content.Kind kind, MemorySegment bytes) {
    offered.put(kind, bytes);
    return Content.of(kind, bytes);
  }

  /** Valid until the next offer. */
  MemorySegment bytesOf(Content.Kind file) {
    return requireNonNull(offered.get(file));
  }

  @Override
  public void copy(Content.Kind file, MemorySegment target) {
    target.copyFrom(bytesOf(file));
  }

  @Override
  public void close() {
    Stream.concat(inMemory.stream(), onDisk.stream()).forEach(table -> table.snapshot().close());
  }
}
