package io.teraleaf.sql.statement;

import org.jspecify.annotations.Nullable;

/**
 * The layout of a text file, with MySQL's defaults filled in. Terminators are never empty.
 *
 * @param enclosure a byte from 0 to 255, or {@link #NONE}; OPTIONALLY means nothing on input
 * @param escape a byte from 0 to 255, or {@link #NONE}
 * @param linePrefix may be empty
 * @param nullText a further spelling of NULL, from NULL DEFINED BY
 * @param nullTextMayBeEnclosed whether that spelling also counts between enclosures
 * @param trailingNullColumns whether fields missing from the end of a line are NULL
 */
public record LoadFormat(
    Encoding encoding,
    byte[] fieldTerminator,
    int enclosure,
    int escape,
    byte[] linePrefix,
    byte[] lineTerminator,
    long ignoredLines,
    byte @Nullable [] nullText,
    boolean nullTextMayBeEnclosed,
    boolean trailingNullColumns) {
  public static final int NONE = -1;

  public enum Encoding {
    /** Also ASCII. */
    UTF8,
    /** Each field is in its column's character set. */
    BINARY,
    /** MySQL's {@code latin1}, which is Windows code page 1252. */
    LATIN1
  }
}
