package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.CharacterSet;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A character set that no {@link CodePage} can hold. The JDK converts its text, and the methods are
 * those of {@link Transcoding}.
 */
final class LongCodes {
  private static final Map<CharacterSet, LongCodes> BUILT = new ConcurrentHashMap<>();

  /** Characters that the JDK gives for a code, each followed by the one that MySQL gives. */
  private static final Map<CharacterSet, String> DISAGREEMENTS =
      Map.of(
          CharacterSet.UJIS, "\u2014\u2015",
          CharacterSet.EUCJPMS,
              "\u2014\u2015\u301C\uFF5E\u2016\u2225\u2212\uFF0D\u00A2\uFFE0\u00A3\uFFE1\u00AC\uFFE2\u00A6\uFFE4");

  private final CharacterSet set;
  private final String disagreements;
  private final Charset charset;

  /** Those up to U+FFFF that the set lacks. */
  private final BitSet lacking = new BitSet();

  private LongCodes(CharacterSet set) {
    this.set = set;
    charset = Charset.forName(set.javaName());
    disagreements = DISAGREEMENTS.getOrDefault(set, "");
    for (int code = 0; code <= Character.MAX_VALUE; code++) {
      // The encoder replaces a character that it lacks, at times by one that looks alike.
      String character = String.valueOf((char) code);
      lacking.set(code, !asInMySql(new String(bytesOf(character), charset)).equals(character));
    }
  }

  static boolean serves(CharacterSet set) {
    return set.needsTranscoding() && (set.maxBytes() > 2 || set == CharacterSet.UCS2);
  }

  static LongCodes of(CharacterSet set) {
    return BUILT.computeIfAbsent(set, LongCodes::new);
  }

  private boolean holds(int codePoint) {
    return Character.isBmpCodePoint(codePoint) ? !lacking.get(codePoint) : set.maxBytes() == 4;
  }

  int heldUntil(byte[] text, int from, int to) {
    int at = from;
    while (at < to) {
      int next = Utf8.skip(text, at, to, 1);
      if (!holds(Transcoding.codePoint(text, at, next))) {
        break;
      }
      at = next;
    }
    return at;
  }

  int skipBytes(byte[] text, int from, int to, long bytes) {
    if ((long) (to - from) * set.maxBytes() <= bytes) {
      return to;
    }
    int at = from;
    for (long left = bytes; at < to; ) {
      int next = Utf8.skip(text, at, to, 1);
      left -= bytesOf(new String(text, at, next - at, UTF_8)).length;
      if (left < 0) {
        break;
      }
      at = next;
    }
    return at;
  }

  void encode(byte[] text, int from, int to, ByteWriter out) {
    ByteWriter held = new ByteWriter(to - from);
    Transcoding.narrow(set, text, from, to, held);
    byte[] bytes = bytesOf(new String(held.array(), 0, held.size(), UTF_8));
    out.writeRaw(bytes, 0, bytes.length);
  }

  int decode(byte[] bytes, int from, int to, ByteWriter out) {
    ByteBuffer input = ByteBuffer.wrap(bytes, from, to - from);
    CharBuffer characters = CharBuffer.allocate(to - from);
    var _ = charset.newDecoder().decode(input, characters, true);
    byte[] text = asInMySql(characters.flip().toString()).getBytes(UTF_8);
    out.writeRaw(text, 0, text.length);
    return input.position();
  }

  private byte[] bytesOf(String text) {
    String changed = text;
    for (int at = 0; at < disagreements.length(); at += 2) {
      changed = changed.replace(disagreements.charAt(at + 1), disagreements.charAt(at));
    }
    return changed.getBytes(charset);
  }

  private String asInMySql(String text) {
    String changed = text;
    for (int at = 0; at < disagreements.length(); at += 2) {
      changed = changed.replace(disagreements.charAt(at), disagreements.charAt(at + 1));
    }
    return changed;
  }
}
