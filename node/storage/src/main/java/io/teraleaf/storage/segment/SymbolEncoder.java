package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.storage.segment.SymbolTable.Symbol;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Learns the symbols of a {@link SymbolTable} from a sample, and codes strings with them. */
final class SymbolEncoder {
  private static final int GENERATIONS = 5;
  private static final int SLOT_BITS = 12;

  /** A match is a length above a code. */
  private static final char NO_MATCH = 1 << Byte.SIZE | SymbolTable.ESCAPE;

  /** A byte without a symbol of its own doubles in size, so it outbids longer, rarer symbols. */
  private static final int SINGLE_BYTE_WEIGHT = 8;

  private final List<Symbol> symbols = new ArrayList<>();
  private final char[] byOneByte = new char[1 << 8];
  private final char[] byTwoBytes = new char[1 << 16];

  /** Longer symbols, by a hash of their first three bytes; a slot takes the first that wants it. */
  private final char[] byThreeBytes = new char[1 << SLOT_BITS];

  private final long[] wordOfSlot = new long[1 << SLOT_BITS];

  private SymbolEncoder() {
    choose(List.of());
  }

  /** Each generation keeps the symbols, and pairs of them, that covered most of the sample. */
  static SymbolEncoder trainedOn(BytesVector sample) {
    SymbolEncoder encoder = new SymbolEncoder();
    for (int generation = 1; generation <= GENERATIONS; generation++) {
      Object2IntOpenHashMap<Symbol> gains = encoder.gains(sample, generation < GENERATIONS);
      encoder.choose(
          gains.object2IntEntrySet().stream()
              .sorted((a, b) -> Integer.compare(b.getIntValue(), a.getIntValue()))
              .map(Map.Entry::getKey)
              .toList());
    }
    return encoder;
  }

  List<Symbol> symbols() {
    return symbols;
  }

  void encode(BytesVector strings, int row, ByteWriter out) {
    byte[] data = strings.data();
    int to = strings.ends()[row];
    int end = out.extend(2 * strings.length(row));
    byte[] codes = out.array();
    for (int at = strings.starts()[row]; at < to; ) {
      int match = longestMatch(data, at, to);
      codes[end++] = (byte) match;
      if (match == NO_MATCH) {
        codes[end++] = data[at];
      }
      at += match >>> Byte.SIZE;
    }
    out.truncate(end);
  }

  private int longestMatch(byte[] data, int at, int to) {
    long word =
        at + Long.BYTES <= data.length
            ? (long) SymbolTable.WORDS.get(data, at)
            : (long) SymbolTable.WORDS.get(Arrays.copyOfRange(data, at, at + Long.BYTES), 0);
    int slot = slotOf(word);
    int match = byThreeBytes[slot];
    int length = match >>> Byte.SIZE;

    if (((word ^ wordOfSlot[slot]) << (Long.SIZE - length * Byte.SIZE)) == 0
        && length <= to - at
        && match != 0) {
      return match;
    }
    return to - at > 1 ? byTwoBytes[(int) word & 0xFFFF] : byOneByte[(int) word & 0xFF];
  }

  private static int slotOf(long word) {
    return (((int) word & 0xFF_FFFF) * 0x9E37_79B1) >>> (Integer.SIZE - SLOT_BITS);
  }

  /** Counts are kept by token: a symbol's code, or 256 plus a byte. */
  private Object2IntOpenHashMap<Symbol> gains(BytesVector sample, boolean withPairs) {
    int[] counts = new int[512];
    Int2IntOpenHashMap pairs = new Int2IntOpenHashMap();
    byte[] data = sample.data();
    for (int row = 0; row < sample.size(); row++) {
      int previous = -1;
      for (int at = sample.starts()[row]; at < sample.ends()[row]; ) {
        int match = longestMatch(data, at, sample.ends()[row]);
        int firstByte = 256 + (data[at] & 0xFF);
        int token = match >>> Byte.SIZE == 1 ? firstByte : match & 0xFF;
        counts[token]++;
        counts[firstByte] += token == firstByte ? 0 : 1;
        if (withPairs && previous >= 0) {
          pairs.addTo(previous << 9 | token, 1);
        }
        previous = token;
        at += match >>> Byte.SIZE;
      }
    }
    Object2IntOpenHashMap<Symbol> gains = new Object2IntOpenHashMap<>();
    for (int token = 0; token < counts.length; token++) {
      if (counts[token] > 0) {
        Symbol symbol = symbolOf(token);
        gains.addTo(
            symbol, counts[token] * (symbol.length() == 1 ? SINGLE_BYTE_WEIGHT : symbol.length()));
      }
    }
    for (Int2IntMap.Entry pair : pairs.int2IntEntrySet()) {
      if (pair.getIntValue() > 2) {
        Symbol joined =
            symbolOf(pair.getIntKey() >>> 9).followedBy(symbolOf(pair.getIntKey() & 511));
        gains.addTo(joined, pair.getIntValue() * joined.length());
      }
    }
    return gains;
  }

  private Symbol symbolOf(int token) {
    return token < 256 ? symbols.get(token) : new Symbol(token - 256L, 1);
  }

  private void choose(List<Symbol> bestFirst) {
    symbols.clear();
    Arrays.fill(byOneByte, NO_MATCH);
    Arrays.fill(byThreeBytes, (char) 0);
    for (Symbol symbol : bestFirst) {
      int slot = slotOf(symbol.bytes());
      if (symbols.size() == SymbolTable.MAX_SYMBOLS
          || (symbol.length() > 2 && byThreeBytes[slot] != 0)) {
        continue;
      }
      char match = (char) (symbol.length() << Byte.SIZE | symbols.size());
      if (symbol.length() == 1) {
        byOneByte[(int) symbol.bytes()] = match;
      } else if (symbol.length() > 2) {
        byThreeBytes[slot] = match;
        wordOfSlot[slot] = symbol.bytes();
      }
      symbols.add(symbol);
    }
    for (int from = 0; from < byTwoBytes.length; from += byOneByte.length) {
      System.arraycopy(byOneByte, 0, byTwoBytes, from, byOneByte.length);
    }
    for (int code = 0; code < symbols.size(); code++) {
      if (symbols.get(code).length() == 2) {
        byTwoBytes[(int) symbols.get(code).bytes()] = (char) (2 << Byte.SIZE | code);
      }
    }
  }
}
