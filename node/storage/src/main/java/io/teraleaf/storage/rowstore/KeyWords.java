package io.teraleaf.storage.rowstore;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.storage.index.KeyRange;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys of an index into words for an {@link EntryTree}. Equal keys have equal words, but
 * so may others, and a range of words may hold more than its range of keys.
 *
 * <p>An ordered key has a word for each number, two for a wide one, and for a string its start and
 * then its hash, which tells apart strings that start alike. A hashed key is one word.
 */
final class KeyWords {
  static final int MAX_PREFIX_WORDS = 4;

  private final List<SqlType> types;
  private final boolean hashed;
  private final boolean exact;

  /** Where each column's words start, and then their number. */
  private final int[] offsets;

  KeyWords(TableSchema table, IndexSchema index) {
    types = table.typesOf(index.columns());
    offsets = new int[types.size() + 1];
    for (int part = 0; part < types.size(); part++) {
      offsets[part + 1] = offsets[part] + wordsOf(types.get(part));
    }
    exact = offsets[types.size()] == 1;
    hashed = index.hash() && !exact;
  }

  private static int wordsOf(SqlType type) {
    return switch (type.layout()) {
      case LONG, DOUBLE -> 1;
      case WIDE -> 2;
      case BYTES -> Math.clamp(Math.ceilDiv(type.length(), Long.BYTES), 1, MAX_PREFIX_WORDS) + 1;
    };
  }

  int count() {
    return hashed ? 1 : offsets[types.size()];
  }

  /** Whether only whole keys can be looked for. */
  boolean isHashed() {
    return hashed;
  }

  /** Whether equal words mean equal keys. */
  boolean isExact() {
    return exact;
  }

  /** Whether a key has a NULL that keeps it out of every range. */
  boolean isUnreachable(Batch keys, int row) {
    return hashed ? keys.hasNull(row) : keys.column(0).isNull(row);
  }

  /** An entry for each key, with its last word left empty. */
  long[] entries(Batch keys) {
    int stride = count() + 1;
    long[] entries = new long[keys.size() * stride];
    if (hashed) {
      long[] hashes = RowHashes.of(keys, types);
      for (int row = 0; row < hashes.length; row++) {
        entries[row * stride] = hashes[row];
      }
      return entries;
    }
    for (int part = 0; part < types.size(); part++) {
      ColumnVector values = keys.column(part);
      for (int row = 0; row < keys.size(); row++) {
        write(part, values, row, entries, row * stride + offsets[part]);
      }
    }
    return entries;
  }

  /** The values of a range's first columns as one row. */
  Batch keyOf(KeyRange range, int columns) {
    ColumnVector[] vectors = new ColumnVector[columns];
    for (int part = 0; part < columns; part++) {
      vectors[part] = vectorOf(part, range.equal().get(part));
    }
    return Batch.of(vectors);
  }

  /** Writes the first and last entries that a range's first {@code columns} allow. */
  void bounds(KeyRange range, int columns, long[] low, long[] high) {
    Arrays.fill(low, Long.MIN_VALUE);
    Arrays.fill(high, Long.MAX_VALUE);
    if (hashed) {
      low[0] = entries(keyOf(range, columns))[0];
      high[0] = low[0];
      return;
    }
    int equal = Math.min(columns, range.equal().size());
    for (int part = 0; part < equal; part++) {
      write(part, vectorOf(part, range.equal().get(part)), 0, low, offsets[part]);
    }
    System.arraycopy(low, 0, high, 0, offsets[equal]);
    if (equal < columns) {
      bound(equal, range.low(), low, Long.MIN_VALUE);
      bound(equal, range.high(), high, Long.MAX_VALUE);
    }
  }

  private void bound(int part, KeyRange.@Nullable Bound bound, long[] entry, long outermost) {
    if (bound == null) {
      return;
    }
    write(part, vectorOf(part, bound.value()), 0, entry, offsets[part]);
    int end = offsets[part + 1];
    if (types.get(part).isString()) {
      entry[end - 1] = outermost;
    } else if (!bound.inclusive()
        && !(bound.value() instanceof Value.OfWide(BigInteger wide) && wide.bitLength() > 126)) {
      Arrays.fill(entry, end, entry.length, ~outermost);
    }
  }

  private ColumnVector vectorOf(int part, Value value) {
    return value instanceof Value.OfLong(long number)
        ? LongVector.of(number)
        : ColumnVector.of(types.get(part).layout(), List.of(value));
  }

  private void write(int part, ColumnVector values, int row, long[] entry, int at) {
    int count = offsets[part + 1] - offsets[part];
    if (values.isNull(row)) {
      Arrays.fill(entry, at, at + count, Long.MIN_VALUE);
    } else if (values instanceof LongVector longs) {
      entry[at] = longs.values()[row];
    } else if (values instanceof BytesVector strings) {
      Collation collation = types.get(part).collation();
      int from = strings.starts()[row];
      int to = strings.ends()[row];
      TextPrefix.write(collation, strings.data(), from, to, entry, at, count - 1);
      entry[at + count - 1] = collation.hash(strings.data(), from, to);
    } else if (values instanceof DoubleVector doubles) {
      // Adding zero turns -0.0 into 0.0, which SQL holds equal.
      long bits = Double.doubleToLongBits(doubles.values()[row] + 0.0);
      entry[at] = bits ^ (bits >> 63 >>> 1);
    } else if (values instanceof WideVector wide && wide.isHuge(row)) {
      Arrays.fill(
          entry,
          at,
          at + count,
          wide.bigInteger(row).signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE);
    } else if (values instanceof WideVector wide) {
      entry[at] = wide.high()[row];
      entry[at + 1] = wide.low()[row] ^ Long.MIN_VALUE;
    }
  }
}
