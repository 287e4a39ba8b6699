package io.teraleaf.sql.ast;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A type as written.
 *
 * @param name in upper case, with a space between words
 * @param binary whether the attribute BINARY asks for the character set's exact collation
 */
public record TypeNode(
    String name,
    OptionalLong length,
    OptionalLong scale,
    boolean unsigned,
    boolean binary,
    @Nullable String characterSet) {
  public static final TypeNode SERIAL =
      new TypeNode("BIGINT", OptionalLong.empty(), OptionalLong.empty(), true, false, null);

  /** A string of any length, as {@code CONVERT(... USING characterSet)} gives. */
  public static TypeNode string(String characterSet) {
    return new TypeNode(
        "CHAR", OptionalLong.empty(), OptionalLong.empty(), false, false, characterSet);
  }
}
