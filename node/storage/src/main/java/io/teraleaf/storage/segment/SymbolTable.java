package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Up to 255 common strings of one to eight bytes, each of which one code byte stands for. Every
 * value is coded alone, so it can be decoded alone. The method is FSST, by Boncz, Neumann and Leis.
 */
final class SymbolTable {
  /** The code that is followed by a byte which stands for itself. */
  static final int ESCAPE = 255;

  static final int MAX_SYMBOLS = ESCAPE;
  static final int MAX_SYMBOL_BYTES = Long.BYTES;
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The first byte is the lowest. */
  record Symbol(long bytes, int length) {
    Symbol followedBy(Symbol next) {
      return length == MAX_SYMBOL_BYTES
          ? this
          : new Symbol(
              bytes | next.bytes << (Byte.SIZE * length),
              Math.min(MAX_SYMBOL_BYTES, length + next.length));
    }
  }

  private final long[] words = new long[ESCAPE + 1];
  private final byte[] lengths = new byte[ESCAPE + 1];

  SymbolTable(List<Symbol> symbols) {
    for (int code = 0; code < symbols.size(); code++) {
      words[code] = symbols.get(code).bytes;
      lengths[code] = (byte) symbols.get(code).length;
    }
  }

  static SymbolTable read(ByteReader in) {
    List<Symbol> symbols = in.readList(_ -> new Symbol(in.readLong(), in.readByte()));
    Structure.require(
        symbols.size() <= MAX_SYMBOLS
            && symbols.stream().allMatch(symbol -> symbol.length <= MAX_SYMBOL_BYTES),
        "its symbols are too many or too long");
    return new SymbolTable(symbols);
  }

  static void write(ByteWriter out, List<Symbol> symbols) {
    out.writeList(
        symbols,
        (_, symbol) -> {
          out.writeLong(symbol.bytes);
          out.writeByte(symbol.length);
        });
  }

  /** The state in which a symbol leaves an automaton that has 256 transitions for each state. */
  byte follow(byte[] transitions, int state, int code) {
    int reached = state;
    for (int i = 0; i < lengths[code]; i++) {
      int next = (int) (words[code] >>> (Byte.SIZE * i)) & 0xFF;
      reached = transitions[reached << Byte.SIZE | next];
    }
    return (byte) reached;
  }

  /** Gives the end of the text, beyond which it may overwrite eight more bytes. */
  int decode(byte[] codes, int from, int to, byte[] text, int start) {
    int end = start;
    int at = from;
    while (at < to) {
      int code = codes[at++] & 0xFF;
      if (code == ESCAPE) {
        text[end++] = codes[at++];
      } else {
        WORDS.set(text, end, words[code]);
        end += lengths[code];
      }
    }
    return end;
  }
}
