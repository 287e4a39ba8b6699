package io.teraleaf.execution.spill;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongIterator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of batches, each in a numbered part, such as a hash partition or a sorted run.
 * All writing comes before the first read. Safe for use by many threads.
 *
 * <pre>
 * file  = magic, version, blocks
 * block = length, CRC-32C of the content, content as {@link Blocks} writes it
 * </pre>
 *
 * <p>It is never synced, since no other process reads it. Where each part's blocks lie is known
 * only in memory.
 */
public final class SpillFile implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SpillFile.class.getName());
  private static final FileFormat FORMAT = FileFormat.of("spill file", "TLSP", 1);
  private static final int BLOCK_HEADER_BYTES = 2 * Integer.BYTES;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final SpillFolder folder;
  private final SpillSpace space;
  private final Path path;
  private final Map<Integer, LongArrayList> offsetsByPart = new HashMap<>();
  private final ByteWriter buffer = new ByteWriter();
  private Disk.@Nullable Output output;
  private Disk.@Nullable Mapping mapping;
  private long flushedBytes;
  private boolean closed;

  SpillFile(SpillFolder folder, SpillSpace space) {
    this.folder = folder;
    this.space = space;
    path = folder.newPath();
    output = folder.disk().create(path);
    FORMAT.writeHeader(buffer);
  }

  /** Appends to a part. The batch is read back as one, so the caller decides the unit of memory. */
  public void write(int part, Batch batch) {
    if (batch.size() > 0) {
      writeBlock(part, Blocks.encode(batch, 0, batch.size()));
    }
  }

  void writeBlock(int part, byte[] block) {
    space.checkCancelled();
    int checksum = FileFormat.checksum(block, 0, block.length);
    synchronized (this) {
      checkOpen();
      offsetsByPart
          .computeIfAbsent(part, _ -> new LongArrayList())
          .add(flushedBytes + buffer.size());
      buffer.writeInt(block.length);
      buffer.writeInt(checksum);
      if (buffer.size() + block.length <= BUFFER_BYTES) {
        buffer.writeRaw(block, 0, block.length);
      } else {
        flush();
        append(block, block.length);
      }
    }
  }

  private void flush() {
    append(buffer.array(), buffer.size());
    buffer.truncate(0);
  }

  private void append(byte[] bytes, int length) {
    folder.reserve(length);
    flushedBytes += length;
    space.countSpilled(length);
    requireNonNull(output, "a spill file is written before it is read").append(bytes, 0, length);
  }

  /** A part's batches in the order of writing. A part can be read any number of times. */
  public synchronized BatchStream read(int part) {
    checkOpen();
    if (output != null) {
      flush();
      output.close();
      output = null;
      mapping = folder.disk().map(path);
    }
    LongIterator offsets = offsetsByPart.getOrDefault(part, new LongArrayList()).iterator();
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return offsets.hasNext() ? Blocks.decode(readBlock(offsets.nextLong())) : null;
      }

      @Override
      public void close() {}
    };
  }

  private byte[] readBlock(long offset) {
    space.checkCancelled();
    byte[] block;
    int checksum;
    synchronized (this) {
      checkOpen();
      MemorySegment file = requireNonNull(mapping).memory();
      try {
        checksum = file.get(INT, offset + Integer.BYTES);
        block =
            file.asSlice(offset + BLOCK_HEADER_BYTES, file.get(INT, offset))
                .toArray(ValueLayout.JAVA_BYTE);
      } catch (IndexOutOfBoundsException | InternalError _) {
        throw SqlException.corruptFile(path, "the block at byte " + offset + " cannot be read");
      }
    }
    int actual = FileFormat.checksum(block, 0, block.length);
    if (actual != checksum || block.length == 0) {
      throw SqlException.corruptFile(
          path,
          "the checksum of the block at byte %d should be %08x but is %08x"
              .formatted(offset, checksum, actual));
    }
    return block;
  }

  private void checkOpen() {
    if (closed) {
      throw SqlException.interrupted();
    }
  }

  /** Deletes the file. It never fails, so that it hides no error of the query. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      if (output != null) {
        cleanUp(output::close);
      }
      if (mapping != null) {
        cleanUp(mapping::close);
      }
      cleanUp(() -> folder.disk().delete(path));
      folder.release(flushedBytes);
    }
    space.forget(this);
  }

  private void cleanUp(Runnable step) {
    try {
      step.run();
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not remove the spill file " + path, e);
    }
  }
}
