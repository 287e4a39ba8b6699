package io.teraleaf.e2e.trades;

import java.io.InputStream;
import java.util.function.LongConsumer;

/** A CSV file that is generated as it is read. */
public final class CsvStream extends InputStream {
  private static final int BUFFER_BYTES = 1 << 18;

  private final LineWriter lines;
  private final long rows;
  private final LongConsumer progress;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private long writtenRows;
  private int position;
  private int limit;

  /** {@code progress} is told, now and then, how many rows have been generated. */
  public CsvStream(LineWriter lines, long rows, LongConsumer progress) {
    this.lines = lines;
    this.rows = rows;
    this.progress = progress;
  }

  @Override
  public int read() {
    return fill() ? buffer[position++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int copied = 0;
    while (copied < length && fill()) {
      int count = Math.min(length - copied, limit - position);
      System.arraycopy(buffer, position, target, offset + copied, count);
      position += count;
      copied += count;
    }
    return copied == 0 && length > 0 ? -1 : copied;
  }

  private boolean fill() {
    if (position == limit && writtenRows < rows) {
      position = 0;
      limit = 0;
      while (writtenRows < rows && limit <= buffer.length - LineWriter.MAX_LINE_BYTES) {
        limit = lines.write(buffer, limit);
        writtenRows++;
      }
      progress.accept(writtenRows);
    }
    return position < limit;
  }
}
