package io.teraleaf.execution.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Escapes;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.sql.statement.LoadFormat;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns a chunk's raw fields into values: undoes escapes, finds NULLs, recodes to UTF-8. */
final class FieldDecoder {
  private static final byte[] NULL_WORD = "NULL".getBytes(UTF_8);

  /** The UTF-8 of each latin1 byte. MySQL keeps the five that Windows leaves unassigned. */
  private static final byte[][] LATIN1 =
      IntStream.range(0, 256)
          .mapToObj(code ->
              new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                  .replace((char) 0xFFFD, (char) code)
                  .getBytes(UTF_8))
          .toArray(byte[][]::new);

  private final LoadFormat format;

  FieldDecoder(LoadFormat format) {
    this.format = format;
  }

  /** Rewrites the field's bytes in place, so call it once for each field of a chunk. */
  BytesVector decode(Chunk chunk, int field, boolean isText) {
    int[] starts = chunk.starts[field];
    int[] ends = chunk.ends[field];
    byte[] flags = chunk.flags[field];
    boolean[] nulls = null;
    if (format.enclosure() != LoadFormat.NONE || format.nullText() != null || anySet(flags)) {
      for (int row = 0; row < chunk.rows; row++) {
        if (decodesToNull(chunk.data, starts, ends, flags[row], row)) {
          nulls = nulls == null ? new boolean[chunk.rows] : nulls;
          nulls[row] = true;
          ends[row] = starts[row];
        }
      }
    }
    BytesVector values = new BytesVector(chunk.data, starts, ends, nulls, chunk.rows);
    return isText && format.encoding() == LoadFormat.Encoding.LATIN1 ? fromLatin1(values) : values;
  }

  private static boolean anySet(byte[] flags) {
    // Comparing an array with itself one place on is a SIMD test that all its bytes are equal.
    return flags[0] != 0 || !Arrays.equals(flags, 1, flags.length, flags, 0, flags.length - 1);
  }

  private boolean decodesToNull(byte[] data, int[] starts, int[] ends, byte flags, int row) {
    int start = starts[row];
    boolean enclosed = (flags & Chunk.ENCLOSED) != 0;
    if ((flags & Chunk.MISSING) != 0) {
      return true;
    }
    if ((flags & Chunk.ESCAPED) != 0) {
      if (ends[row] - start == 2
          && (data[start] & 0xFF) == format.escape()
          && data[start + 1] == 'N') {
        return true;
      }
      ends[row] = unescape(data, start, ends[row], enclosed);
    }
    byte[] nullText = format.nullText();
    return (!enclosed
            && format.enclosure() != LoadFormat.NONE
            && is(NULL_WORD, data, start, ends[row]))
        || (nullText != null
            && (!enclosed || format.nullTextMayBeEnclosed())
            && is(nullText, data, start, ends[row]));
  }

  private static boolean is(byte[] word, byte[] data, int from, int to) {
    return to - from == word.length
        && (from == to || data[from] == word[0])
        && Arrays.equals(data, from, to, word, 0, word.length);
  }

  /** Gives the field's new end. */
  private int unescape(byte[] data, int from, int to, boolean enclosed) {
    int end = from;
    int at = from;
    while (at < to) {
      byte value = data[at++];
      boolean isEscape = (value & 0xFF) == format.escape() && at < to;
      boolean isEnclosure = (value & 0xFF) == format.enclosure();
      if (isEnclosure && (enclosed || isEscape)) {
        at += at < to && data[at] == value ? 1 : 0;
      } else if (isEscape) {
        value = (byte) Escapes.meaning(data[at++]);
      }
      data[end++] = value;
    }
    return end;
  }

  private static BytesVector fromLatin1(BytesVector latin1) {
    int size = latin1.size();
    ByteWriter out = new ByteWriter();
    int[] starts = new int[size];
    int[] ends = new int[size];
    for (int row = 0; row < size; row++) {
      starts[row] = out.size();
      int end = latin1.ends()[row];
      int at = latin1.starts()[row];
      while (at < end) {
        int asciiEnd = Utf8.asciiUntil(latin1.data(), at, end);
        out.writeRaw(latin1.data(), at, asciiEnd - at);
        if (asciiEnd < end) {
          byte[] character = LATIN1[latin1.data()[asciiEnd] & 0xFF];
          out.writeRaw(character, 0, character.length);
        }
        at = asciiEnd + 1;
      }
      ends[row] = out.size();
    }
    return new BytesVector(out.array(), starts, ends, latin1.nulls(), size);
  }
}
