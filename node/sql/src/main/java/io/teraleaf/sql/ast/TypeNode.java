package io.teraleaf.sql.ast;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A type as written.
 *
 * @param name in upper case, with a space between words
 * @param binary whether the attribute BINARY asks for the character set's exact collation
 * @param members those of an ENUM or a SET
 */
public record TypeNode(
    String name,
    OptionalLong length,
    OptionalLong scale,
    boolean unsigned,
    boolean zeroFill,
    boolean binary,
    @Nullable String characterSet,
    List<String> members) {
  public static final TypeNode SERIAL =
      new TypeNode(
          "BIGINT",
          OptionalLong.empty(),
          OptionalLong.empty(),
          true,
          false,
          false,
          null,
          List.of());

  /** A string of any length, as {@code CONVERT(... USING characterSet)} gives. */
  public static TypeNode string(String characterSet) {
    return new TypeNode(
        "CHAR",
        OptionalLong.empty(),
        OptionalLong.empty(),
        false,
        false,
        false,
        characterSet,
        List.of());
  }
}
