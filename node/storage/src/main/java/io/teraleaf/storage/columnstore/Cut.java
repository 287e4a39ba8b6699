package io.teraleaf.storage.columnstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Live pieces as they were when a flush or merge of them began. It leaves out the rows that were
 * deleted by then. It holds its segments until it is closed.
 */
public final class Cut implements AutoCloseable {
  /** Rows that one commit has deleted. */
  public record Deleted(long timestamp, RowSet rows) {}

  private record Source(PieceView piece, Deletions.Latest deleted) {}

  private final TableSchema table;
  private final Map<Long, Source> sources = new LinkedHashMap<>();
  private final Run files;
  private final long timestamp;

  Cut(TableSchema table, List<? extends Piece> pieces) {
    this.table = table;
    List<SegmentFile> held = new ArrayList<>();
    long newest = Long.MIN_VALUE;
    for (Piece piece : pieces) {
      Deletions.Latest deleted = piece.deletions.latest();
      sources.put(piece.id(), new Source(piece.view(), deleted));
      newest = Math.max(newest, Math.max(piece.newestCommit(), deleted.timestamp()));
      if (piece instanceof StoredSegment segment) {
        held.add(segment.file);
      }
    }
    timestamp = newest;
    files = new Run(held);
    files.retain();
  }

  public TableSchema table() {
    return table;
  }

  public List<Long> containerIds() {
    return List.copyOf(sources.keySet());
  }

  /** The first timestamp that sees all of the rows that are kept, and none that is left out. */
  public long timestamp() {
    return timestamp;
  }

  public Container rowsOf(long container) {
    return requireNonNull(sources.get(container)).piece().rows();
  }

  /** See {@link Bits}. */
  public long[] leftOutOf(long container) {
    return requireNonNull(sources.get(container)).deleted().words();
  }

  /** The deletes that have been applied since, by the new addresses of their rows. */
  public List<Deleted> deletedSince(Forwarding forwarding) {
    Long2ObjectOpenHashMap<RowSet> byTime = new Long2ObjectOpenHashMap<>();
    sources.forEach((container, source) -> {
      Deletions deletions = source.piece().deletions();
      BitSet since = BitSet.valueOf(deletions.latest().words());
      since.andNot(BitSet.valueOf(source.deleted().words()));
      since.stream()
          .forEach(position ->
              byTime
                  .computeIfAbsent(deletions.timeOf(position), (long _) -> new RowSet())
                  .add(forwarding.forward(Addresses.of(container, position))));
    });
    return byTime.long2ObjectEntrySet().stream()
        .map(entry -> new Deleted(entry.getLongKey(), entry.getValue()))
        .toList();
  }

  @Override
  public void close() {
    files.release();
  }
}
