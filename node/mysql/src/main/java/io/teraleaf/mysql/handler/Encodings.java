package io.teraleaf.mysql.handler;

import io.teraleaf.core.type.CharacterSet;

/**
 * The character sets in which a client sends its text, and wants ours. Under BINARY nothing is
 * converted.
 */
public record Encodings(CharacterSet statements, CharacterSet results) {
  public static final Encodings UTF8 = new Encodings(CharacterSet.UTF8MB4, CharacterSet.UTF8MB4);
}
