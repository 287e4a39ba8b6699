package io.teraleaf.execution.load;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.load.MalformedLine.Fault;
import io.teraleaf.sql.statement.LoadFormat;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into chunks of whole lines. Only the bytes before a place tell whether it is inside
 * an enclosure, so this runs on one thread and finds the fields as it goes; decoding and conversion
 * are left to others. Each window is a new array, because rows keep views of it.
 */
final class ChunkReader {
  /** Small enough for a core's cache, where each column's pass over it finds it. */
  static final int WINDOW_BYTES = 256 << 10;

  static final int MAX_LINE_BYTES = 64 << 20;

  private static final int MAX_CHUNK_ROWS = 2 * Batch.TARGET_ROWS;
  private static final int SPARE_ROWS = 16;

  /** Covers the splitter's look past a line of the greatest length. */
  private static final int TERMINATOR_ROOM_BYTES = 1 << 10;

  private final InputStream input;
  private final LineSplitter splitter;
  private final int fields;
  private final int windowBytes;
  private final MemoryBudget memory;
  private byte[] window = {};
  private int limit;
  private boolean endOfFile;
  private boolean needsMore = true;
  private long bytesPerRow;
  private @Nullable MalformedLine fault;

  /** The budget is charged for what a long line needs beyond the usual window. */
  ChunkReader(
      InputStream input, LoadFormat format, int fields, int windowBytes, MemoryBudget memory) {
    this.input = input;
    this.fields = fields;
    this.windowBytes = windowBytes;
    this.memory = memory;
    splitter = new LineSplitter(format, fields);
    bytesPerRow = 4L * fields;
  }

  /**
   * The next rows, or null at the end.
   *
   * @throws MalformedLine once all rows before that line have been given
   */
  @Nullable Chunk next() throws IOException {
    while (fault == null && !(endOfFile && needsMore)) {
      if (needsMore) {
        readWindow();
      }
      Chunk chunk = split();
      if (chunk.rows > 0) {
        return chunk;
      }
    }
    if (fault != null) {
      throw fault;
    }
    return null;
  }

  boolean sawMixedEndings() {
    return splitter.sawMixedEndings();
  }

  private Chunk split() {
    int from = splitter.position();
    long expectedRows = (limit - from) / bytesPerRow;
    int capacity = (int) Math.min(expectedRows + expectedRows / 16 + SPARE_ROWS, MAX_CHUNK_ROWS);
    Chunk chunk = new Chunk(window, fields, capacity, splitter.rows());
    try {
      splitter.split(chunk);
    } catch (MalformedLine malformed) {
      fault = malformed;
    }
    needsMore = !chunk.isFull() || splitter.position() == limit;
    if (chunk.rows > 0) {
      bytesPerRow = Math.max(1, (splitter.position() - from) / chunk.rows);
    }
    return chunk;
  }

  private void readWindow() throws IOException {
    int kept = limit - splitter.position();
    int largest = MAX_LINE_BYTES + TERMINATOR_ROOM_BYTES;
    if (kept >= largest) {
      throw splitter.fault(Fault.TOO_LONG, 0);
    }
    // Doubling keeps the work of reading a long line again and again in proportion to its length.
    int size = Math.clamp(2L * kept, windowBytes, largest);
    memory.resize(size - windowBytes);
    byte[] next = new byte[size + LineSplitter.PADDING_BYTES];
    System.arraycopy(window, splitter.position(), next, 0, kept);
    window = next;
    limit = kept + input.readNBytes(next, kept, size - kept);
    endOfFile = limit < size;
    splitter.show(next, limit, endOfFile);
  }
}
