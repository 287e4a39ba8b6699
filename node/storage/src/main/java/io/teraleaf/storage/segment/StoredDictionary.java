package io.teraleaf.storage.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary in a file. Scans use it decoded, and decoded ones are kept by content, in a
 * sixteenth of the heap at most. A seek reads its entries in place.
 *
 * <pre>
 * fields = a part with the entries as a vector, packed ends of the entries' bytes (strings only),
 *          the number of entries
 * </pre>
 */
final class StoredDictionary {
  /** Otherwise those of segments that merges have replaced would stay until the cache is full. */
  private static final Duration MAX_IDLE = Duration.ofMinutes(2);

  private static final Cache<BigInteger, CodeBook.Dictionary> DECODED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterAccess(MAX_IDLE)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
          .weigher((BigInteger _, CodeBook.Dictionary dictionary) ->
              (int) dictionary.entries().sizeBytes() + 256)
          .build();

  /** Above one code in this many entries, reading them in place costs more than decoding all. */
  private static final int ENTRIES_PER_CODE = 32;

  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final Path file;
  private final Layout layout;
  private final int entries;
  private final MemorySegment bytes;
  private final PackedInts stringEnds;
  private final int nullCode;

  /** A vector's bytes end with its values, unless it is wide. */
  private final long valuesStart;

  private volatile @Nullable BigInteger digest;
  private volatile WeakReference<CodeBook.@Nullable Dictionary> recent = new WeakReference<>(null);

  StoredDictionary(Chunks.Reader in, Layout layout, boolean hasNulls) {
    this.layout = layout;
    bytes = in.part();
    stringEnds = in.packed();
    file = in.file;
    entries = in.fields().readCount();
    Structure.require(
        entries > 0 && stringEnds.count() == (layout == Layout.BYTES ? entries : 0),
        "its dictionary has too many or too few entries");
    nullCode = hasNulls ? entries - 1 : entries;
    valuesStart =
        bytes.byteSize()
            - (layout == Layout.BYTES ? stringEnds.get(entries - 1) : (long) entries * Long.BYTES);
  }

  static void write(Chunks.Writer out, ColumnVector entries) {
    out.part(part -> VectorCodec.writeVector(part, entries));
    int[] ends = {};
    int end = 0;
    if (entries instanceof BytesVector strings) {
      ends = new int[strings.size()];
      for (int code = 0; code < ends.length; code++) {
        end += strings.length(code);
        ends[code] = end;
      }
    }
    out.packed(ends, ends.length, PackedInts.widthOf(end));
    out.fields().writeCount(entries.size());
  }

  CodeBook decoded() {
    CodeBook.Dictionary dictionary;
    try {
      dictionary =
          DECODED.get(
              digest(),
              _ ->
                  new CodeBook.Dictionary(
                      VectorCodec.readVector(Chunks.copy(bytes, 0, bytes.byteSize()))));
      Structure.requireVector(dictionary.entries(), layout, entries);
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
    if (!recent.refersTo(dictionary)) {
      recent = new WeakReference<>(dictionary);
    }
    return dictionary;
  }

  ColumnVector decode(int[] codes, int count) {
    CodeBook.Dictionary known = recent.get();
    if (known != null || count > nullCode / ENTRIES_PER_CODE) {
      return (known != null ? known : decoded()).decode(codes, count);
    }
    VectorBuilder values = new VectorBuilder(layout, count);
    for (int i = 0; i < count; i++) {
      values.append(value(codes[i]));
    }
    return values.build();
  }

  Value value(int code) {
    if (code == nullCode) {
      return Value.NULL;
    }
    return switch (layout) {
      case LONG -> Value.of(longAt(code));
      case DOUBLE -> Value.of(Double.longBitsToDouble(longAt(code)));
      case WIDE -> decoded().value(code);
      case BYTES -> {
        int start = Ends.startOf(stringEnds, code);
        int length = stringEnds.get(code) - start;
        Structure.require(length >= 0 && length <= bytes.byteSize(), "an entry has no place");
        byte[] string = new byte[length];
        MemorySegment.copy(
            bytes, ValueLayout.JAVA_BYTE, valuesStart + start, string, 0, string.length);
        yield Value.of(string);
      }
    };
  }

  private long longAt(int code) {
    return bytes.get(LONG, valuesStart + (long) code * Long.BYTES);
  }

  private BigInteger digest() {
    BigInteger known = digest;
    if (known == null) {
      try {
        known =
            new BigInteger(
                MessageDigest.getInstance("SHA-256").digest(bytes.toArray(ValueLayout.JAVA_BYTE)));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
      digest = known;
    }
    return known;
  }
}
