package io.teraleaf.core.convert;

import io.teraleaf.core.type.CharacterSet;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The tables of a character set whose characters take one or two bytes. */
final class CodePage {
  /** Stands for a code or a character that the set lacks. */
  static final char NONE = '\uFFFF';

  private static final int CODES = 1 << Character.SIZE;
  private static final Map<CharacterSet, CodePage> BUILT = new ConcurrentHashMap<>();

  /** By code; that of two bytes has the first in its high half. */
  private final char[] characters = new char[CODES];

  private final char[] codes = new char[CODES];

  private CodePage(CharacterSet set) {
    Arrays.fill(characters, NONE);
    Arrays.fill(codes, NONE);
    Charset charset = Charset.forName(set.javaName());
    String rare = RareCodePages.characters(set);
    for (int code = 0; code <= 0xFF; code++) {
      char character =
          code < rare.length()
              ? rare.charAt(code)
              : code < 0x80 ? (char) code : decode(charset, (byte) code);
      // MySQL fills the five gaps of Windows-1252, so that any bytes are latin1.
      add(code, character == NONE && set == CharacterSet.LATIN1 ? (char) code : character);
    }
    for (int code = 0x8000; set.maxBytes() == 2 && code < NONE; code++) {
      add(code, decode(charset, (byte) (code >> Byte.SIZE), (byte) code));
    }
  }

  static CodePage of(CharacterSet set) {
    return BUILT.computeIfAbsent(set, CodePage::new);
  }

  private static char decode(Charset charset, byte... bytes) {
    String text = new String(bytes, charset);
    return text.length() == 1 && text.charAt(0) != '\uFFFD' ? text.charAt(0) : NONE;
  }

  private void add(int code, char character) {
    characters[code] = character;
    if (character != NONE && codes[character] == NONE) {
      codes[character] = (char) code;
    }
  }

  char characterOf(int code) {
    return characters[code];
  }

  char codeOf(int codePoint) {
    return codePoint < CODES ? codes[codePoint] : NONE;
  }
}
