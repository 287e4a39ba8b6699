package io.teraleaf.execution.spill;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows in numbered partitions, as compact blocks that stay in memory while the budget allows and
 * otherwise go to a file. All rows are added before any is read. Safe for use by many threads.
 */
public final class PartitionedRows {
  private static final int BLOCK_OVERHEAD_BYTES = 24;

  private final SpillSpace space;
  private final long[] rowCounts;
  private List<List<byte[]>> held;
  private @Nullable SpillFile file;

  /** Closing the space frees the rows. */
  public PartitionedRows(SpillSpace space, int partitions) {
    this.space = space;
    rowCounts = new long[partitions];
    held = noBlocks();
  }

  private List<List<byte[]>> noBlocks() {
    return Stream.<List<byte[]>>generate(ArrayList::new).limit(rowCounts.length).toList();
  }

  int partitions() {
    return rowCounts.length;
  }

  SpillSpace space() {
    return space;
  }

  /** The rows of partition {@code p} end at {@code ends[p]}. */
  void add(Batch rows, int[] ends, long blockBytes) {
    List<List<byte[]>> blocks = noBlocks();
    ByteWriter scratch = new ByteWriter();
    long bytes = 0;
    for (int partition = 0, start = 0; partition < ends.length; start = ends[partition++]) {
      encode(rows, start, ends[partition] - start, blockBytes, scratch, blocks.get(partition));
      bytes += sizeOf(blocks.get(partition));
    }
    synchronized (this) {
      for (int partition = 0, start = 0; partition < ends.length; start = ends[partition++]) {
        rowCounts[partition] += ends[partition] - start;
      }
      if (space.memory().tryGrow(bytes)) {
        for (int partition = 0; partition < ends.length; partition++) {
          held.get(partition).addAll(blocks.get(partition));
        }
        return;
      }
    }
    spill(blocks);
  }

  /** One key may have all of the rows, so a partition's share is cut to the size of a block. */
  private static void encode(
      Batch rows, int from, int count, long blockBytes, ByteWriter scratch, List<byte[]> blocks) {
    if (count == 0) {
      return;
    }
    byte[] block = count > Batch.TARGET_ROWS ? null : Blocks.encode(rows, from, count, scratch);
    if (block != null && (count == 1 || block.length <= blockBytes)) {
      blocks.add(block);
    } else {
      encode(rows, from, count / 2, blockBytes, scratch, blocks);
      encode(rows, from + count / 2, count - count / 2, blockBytes, scratch, blocks);
    }
  }

  private static long sizeOf(List<byte[]> blocks) {
    long bytes = 0;
    for (byte[] block : blocks) {
      bytes += block.length + BLOCK_OVERHEAD_BYTES;
    }
    return bytes;
  }

  public synchronized boolean hasSpilled() {
    return file != null;
  }

  /** Moves all that is in memory to the file. */
  public void spill() {
    spill(noBlocks());
  }

  /** Writes a partition at a time, so that each is later read in long stretches. */
  private void spill(List<List<byte[]>> uncharged) {
    List<List<byte[]>> charged;
    SpillFile target;
    synchronized (this) {
      file = file == null ? space.newFile() : file;
      target = file;
      charged = held;
      held = noBlocks();
    }
    for (int partition = 0; partition < rowCounts.length; partition++) {
      for (List<byte[]> blocks : List.of(charged.get(partition), uncharged.get(partition))) {
        for (byte[] block : blocks) {
          target.writeBlock(partition, block);
        }
      }
      free(charged.get(partition));
    }
  }

  private void free(List<byte[]> blocks) {
    space.memory().release(sizeOf(blocks));
    blocks.clear();
  }

  public synchronized long rows(int partition) {
    return rowCounts[partition];
  }

  /** A partition's rows, in the order in which each thread has added them. It can be read again. */
  public synchronized BatchStream read(int partition) {
    BatchStream spilled = file == null ? BatchStream.of(List.of()) : file.read(partition);
    Iterator<byte[]> blocks = List.copyOf(held.get(partition)).iterator();
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        space.checkCancelled();
        Batch batch = spilled.next();
        return batch == null && blocks.hasNext() ? Blocks.decode(blocks.next()) : batch;
      }

      @Override
      public void close() {}
    };
  }

  /** Frees the memory of a partition that is not needed again. */
  public synchronized void drop(int partition) {
    free(held.get(partition));
  }
}
