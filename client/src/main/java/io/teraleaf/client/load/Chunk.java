package io.teraleaf.client.load;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some rows in the default format of {@code LOAD DATA}, of which any range can be sent. */
final class Chunk {
  /** The first line, to be ignored: the server looks there for signs of other kinds of files. */
  private static final byte[] PREAMBLE = "rows\n".getBytes(StandardCharsets.US_ASCII);

  private static final int FULL_BYTES = 16 << 20;
  private static final int FULL_ROWS = 1 << 20;

  private byte[] bytes = new byte[1 << 16];
  private int[] starts = new int[1024];
  private long[] lines = new long[1024];
  private int length;
  private int rows;

  void add(long line, byte[] @Nullable [] values) {
    for (byte[] value : values) {
      int room = length + 3 + (value == null ? 0 : 2 * value.length);
      if (room > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(room, 2 * bytes.length));
      }
      if (value == null) {
        escape('N');
      } else {
        append(value);
      }
      bytes[length++] = '\t';
    }
    bytes[length - 1] = '\n';
    if (rows + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      lines = Arrays.copyOf(lines, starts.length);
    }
    lines[rows++] = line;
    starts[rows] = length;
  }

  private void append(byte[] value) {
    for (byte next : value) {
      switch (next) {
        case 0 -> escape('0');
        case '\t' -> escape('t');
        case '\n' -> escape('n');
        case '\r' -> escape('r');
        case '\\' -> escape('\\');
        default -> bytes[length++] = next;
      }
    }
  }

  private void escape(char letter) {
    bytes[length++] = '\\';
    bytes[length++] = (byte) letter;
  }

  boolean isFull() {
    return length >= FULL_BYTES || rows >= FULL_ROWS;
  }

  int rows() {
    return rows;
  }

  long line(int row) {
    return lines[row];
  }

  InputStream open(int from, int to) {
    return new SequenceInputStream(
        new ByteArrayInputStream(PREAMBLE),
        new ByteArrayInputStream(bytes, starts[from], starts[to] - starts[from]));
  }
}
