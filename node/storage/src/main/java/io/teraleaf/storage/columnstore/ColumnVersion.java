package io.teraleaf.storage.columnstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableVersion;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pieces that one timestamp reads. */
public final class ColumnVersion implements TableVersion {
  private final ColumnTable owner;
  private final TableSchema table;
  private final long timestamp;
  private final SegmentSet stored;
  private final List<PieceView> buffers;
  private boolean closed;

  /** Takes over one reference to the segments. */
  ColumnVersion(ColumnTable owner, long timestamp, SegmentSet stored, List<PieceView> buffers) {
    this.owner = owner;
    this.table = owner.schema();
    this.timestamp = timestamp;
    this.stored = stored;
    this.buffers = buffers;
  }

  @Override
  public void collect(@Nullable Seek seek, RowSet hidden, Sink sink) {
    List<SegmentSet.Share> shares = seek == null ? null : stored.share(table, seek);
    if (shares == null) {
      for (StoredSegment segment : stored.segments) {
        segment.view().collect(table, seek, timestamp, hidden.in(segment.id()), sink);
      }
    } else {
      sink.skipSegments(stored.segments.size() - shares.size());
      for (SegmentSet.Share share : shares) {
        StoredSegment segment = share.segment();
        segment.view().collect(table, share.seek(), timestamp, hidden.in(segment.id()), sink);
      }
    }
    for (PieceView buffer : buffers) {
      buffer.collect(table, seek, timestamp, hidden.in(buffer.rows().id()), sink);
    }
    owner.requireReadable(timestamp);
  }

  @Override
  public void match(IndexSchema index, Keys keys, Matches matches) {
    for (StoredSegment segment : stored.mayHold(table, index, keys)) {
      match(segment.view(), index, keys, matches);
    }
    for (PieceView buffer : buffers) {
      match(buffer, index, keys, matches);
    }
    owner.requireReadable(timestamp);
  }

  private void match(PieceView piece, IndexSchema index, Keys keys, Matches matches) {
    piece
        .rows()
        .match(
            table,
            index,
            keys,
            (key, position) -> {
              if (piece.shows(position, timestamp)) {
                matches.accept(key, Addresses.of(piece.rows().id(), position));
              }
            });
  }

  @Override
  public boolean shows(long address) {
    PieceView piece = pieceOf(Addresses.container(address));
    return piece != null && piece.shows(Addresses.position(address), timestamp);
  }

  @Override
  public Batch read(long[] addresses, int count) {
    return Container.read(table, addresses, count, id -> requireNonNull(pieceOf(id)).rows());
  }

  @Override
  public @Nullable Batch readEvenIfDeleted(long address, List<Integer> columns) {
    PieceView piece = pieceOf(Addresses.container(address));
    return piece == null || Addresses.position(address) >= piece.rows().size()
        ? null
        : piece.rows().read(table, new int[] {Addresses.position(address)}).select(columns);
  }

  @Override
  public void buildIndex(IndexSchema index, Runnable betweenSteps) {
    for (StoredSegment segment : stored.segments) {
      betweenSteps.run();
      segment.file.buildIndex(table, index);
    }
  }

  @Override
  public void rebuildIndex(IndexSchema index, Runnable betweenSteps) {
    for (StoredSegment segment : stored.segments) {
      betweenSteps.run();
      segment.file.rebuildIndex(table, index);
    }
  }

  /** Buffered rows are never pending, as they are indexed in memory when they are sought. */
  @Override
  public IndexCoverage coverage(IndexSchema index) {
    IndexCoverage total = IndexCoverage.EMPTY;
    for (StoredSegment segment : stored.segments) {
      total =
          total.plus(
              segment.file.coverage(table, index, segment.deletions.at(timestamp, segment.size())));
    }
    RowCondition condition =
        index.condition() == null ? null : owner.conditions().compile(index.condition());
    for (PieceView buffer : buffers) {
      Batch rows = ((Container.InMemory) buffer.rows()).rows();
      IntStream wanted =
          condition == null
              ? IntStream.range(0, rows.size())
              : condition.test(rows.select(condition.columns())).stream();
      total =
          total.plus(
              IndexCoverage.settled(wanted.filter(row -> buffer.shows(row, timestamp)).count(), 0));
    }
    return total;
  }

  /** Gives one segment the index pieces that it lacks; false if none lacks any. */
  public boolean indexOneSegment() {
    for (StoredSegment segment : stored.segments) {
      try {
        if (!segment.file.isDamaged() && !segment.file.isIndexedFor(table)) {
          segment.file.indexFor(table);
          return true;
        }
      } catch (SqlException e) {
        if (e.code() != ErrorCode.CORRUPT_FILE) {
          throw e;
        }
        segment.file.markDamaged();
      }
    }
    return false;
  }

  /** From the segments' footers. One that is damaged counts as if it were not compressed. */
  public long plainBytes() {
    long bytes = 0;
    for (StoredSegment segment : stored.segments) {
      try {
        bytes += segment.file.open(table.types()).plainBytes();
      } catch (SqlException e) {
        if (e.code() != ErrorCode.CORRUPT_FILE) {
          throw e;
        }
        bytes += segment.file.description().fileBytes();
      }
    }
    return bytes;
  }

  public List<SegmentDescription> describeSegments() {
    return stored.segments.stream()
        .map(segment ->
            new SegmentDescription(
                segment.id(),
                segment.runId,
                segment.size(),
                segment.deletions.count(),
                segment.file.description().fileBytes(),
                segment.file.indexBytes(),
                segment.file.describeColumns(table)))
        .toList();
  }

  private @Nullable PieceView pieceOf(long container) {
    for (PieceView buffer : buffers) {
      if (buffer.rows().id() == container) {
        return buffer;
      }
    }
    StoredSegment segment = stored.find(container);
    return segment == null ? null : segment.view();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      stored.release();
    }
  }
}
