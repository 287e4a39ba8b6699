package io.teraleaf.server.write;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps batches to be read once, in order: the first in memory, and the rest in a file that closing
 * deletes. For one thread.
 *
 * <pre>
 * file = header, then for each batch its length, its CRC-32C and its bytes
 * </pre>
 */
public final class RowSpool implements BatchStream {
  private static final FileFormat FORMAT = FileFormat.of("spooled rows", "TLSP", 1);
  private static final long MAX_HELD_BYTES = 8L << 20;
  private static final int FRAME_BYTES = 2 * Integer.BYTES;

  private final SpoolFolder folder;
  private final MemoryBudget memory;
  private final Queue<Batch> held = new ArrayDeque<>(1);
  private @Nullable Path file;
  private Disk.@Nullable Output output;
  private Disk.@Nullable Mapping mapping;
  private long position = FileFormat.HEADER_BYTES;

  RowSpool(SpoolFolder folder, MemoryBudget statementMemory) {
    this.folder = folder;
    memory = statementMemory.child("spooled rows", MAX_HELD_BYTES);
  }

  /** May not be called once reading has begun. */
  public void add(Batch rows) {
    if (output == null && memory.tryReserve(rows.sizeBytes())) {
      held.add(rows);
      return;
    }
    ByteWriter frame = new ByteWriter();
    if (output == null) {
      file = folder.newFile();
      output = folder.disk().create(file);
      FORMAT.writeHeader(frame);
    }
    ByteWriter content = new ByteWriter();
    VectorCodec.writeBatch(content, rows);
    frame.writeInt(content.size());
    frame.writeInt(FileFormat.checksum(content.array(), 0, content.size()));
    output.append(frame.array(), 0, frame.size());
    output.append(content.array(), 0, content.size());
  }

  @Override
  public @Nullable Batch next() {
    if (!held.isEmpty() || file == null) {
      return held.poll();
    }
    if (mapping == null) {
      mapping = folder.disk().map(file);
    }
    MemorySegment bytes = mapping.memory();
    if (position == bytes.byteSize()) {
      return null;
    }
    ByteReader frame = new ByteReader(read(bytes, FRAME_BYTES));
    byte[] content = read(bytes, frame.readInt());
    FileFormat.verify(
        file, "a batch", frame.readInt(), FileFormat.checksum(content, 0, content.length));
    return VectorCodec.readBatch(new ByteReader(content));
  }

  private byte[] read(MemorySegment bytes, int length) {
    if (length < 0 || length > bytes.byteSize() - position) {
      throw SqlException.corruptFile(requireNonNull(file), "it ends within a batch");
    }
    position += length;
    return bytes.asSlice(position - length, length).toArray(ValueLayout.JAVA_BYTE);
  }

  @Override
  public void close() {
    memory.close();
    held.clear();
    if (mapping != null) {
      mapping.close();
      mapping = null;
    }
    if (output != null) {
      output.close();
      output = null;
    }
    if (file != null) {
      folder.disk().delete(file);
      file = null;
    }
  }
}
