package io.teraleaf.execution.load;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * A bit for each byte of a window that may mean something: a terminator's first byte, a line break,
 * an enclosure, an escape. Marking takes eight bytes at a time and has no branch; after it, finding
 * a field's end costs the same whatever its length. A few other bytes may be marked too.
 */
final class Stops {
  /** How far beyond the last byte it may read. */
  static final int OVERREAD_BYTES = Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long LOW_SEVEN_BITS = 0x7F * EACH_BYTE;
  private static final long HIGH_BITS = ~LOW_SEVEN_BITS;

  /** Multiplying by this gathers the high bits of all bytes in the highest byte. */
  private static final long GATHER = 0x0002_0408_1020_4081L;

  /** A word of marks read at any byte holds at least this many from the wanted one on. */
  private static final int MARKS_PER_READ = Long.SIZE - Byte.SIZE;

  private static final int BLOCK_WORDS = 512;

  private final long[] patterns;

  /**
   * Only seven bits are compared, so unless a stop lies beyond ASCII the eighth rules a byte out.
   */
  private final long excluding;

  private final long[] block = new long[BLOCK_WORDS];
  private byte[] marks = {};

  Stops(int first, int second, int third, int fourth, int fifth) {
    patterns =
        IntStream.of(first, second, third, fourth, fifth)
            .mapToLong(value -> (value & 0x7F) * EACH_BYTE)
            .toArray();
    excluding = ((first | second | third | fourth | fifth) & 0x80) == 0 ? HIGH_BITS : 0;
  }

  /** Marks {@code data[0, to)}. */
  void mark(byte[] data, int to) {
    int words = Math.ceilDiv(to, Long.BYTES);
    if (marks.length < words + Long.BYTES) {
      marks = new byte[words + Long.BYTES];
    }
    for (int done = 0; done < words; done += BLOCK_WORDS) {
      int count = Math.min(BLOCK_WORDS, words - done);
      for (int i = 0; i < count; i++) {
        block[i] = (long) WORDS.get(data, (done + i) * Long.BYTES);
      }
      keepHighBitsOfStops(count);
      for (int i = 0; i < count; i++) {
        marks[done + i] = (byte) ((block[i] * GATHER) >>> (Long.SIZE - Byte.SIZE));
      }
    }
  }

  /** A loop of its own over longs alone, which the JIT turns into SIMD. */
  private void keepHighBitsOfStops(int count) {
    long[] words = block;
    long first = patterns[0];
    long second = patterns[1];
    long third = patterns[2];
    long fourth = patterns[3];
    long fifth = patterns[4];
    long high = excluding;
    for (int i = 0; i < count; i++) {
      long low = words[i] & LOW_SEVEN_BITS;
      long differs =
          ((low ^ first) + LOW_SEVEN_BITS)
              & ((low ^ second) + LOW_SEVEN_BITS)
              & ((low ^ third) + LOW_SEVEN_BITS)
              & ((low ^ fourth) + LOW_SEVEN_BITS)
              & ((low ^ fifth) + LOW_SEVEN_BITS);
      words[i] = ((differs | (words[i] & high)) & HIGH_BITS) ^ HIGH_BITS;
    }
  }

  /** The first stop at or after a place. The caller makes sure that there is one. */
  int next(int from) {
    long ahead = ahead(from);
    return ahead != 0 ? from + Long.numberOfTrailingZeros(ahead) : nextFarAway(from);
  }

  /** The marks of the next 57 to 64 bytes, lowest bit first. */
  private long ahead(int from) {
    return (long) WORDS.get(marks, from >>> 3) >>> (from & 7);
  }

  private int nextFarAway(int from) {
    int at = from;
    while (ahead(at) == 0) {
      at += MARKS_PER_READ;
    }
    return at + Long.numberOfTrailingZeros(ahead(at));
  }
}
