package io.teraleaf.core.type;

import java.util.Locale;

/**
 * The characters that a column or a connection can hold, and their bytes as users see them. Within
 * a node all text is UTF-8.
 */
public enum CharacterSet {
  BINARY("ISO-8859-1", 1, "Bytes"),
  UTF8MB4("UTF-8", 4, "UTF-8 Unicode"),
  UTF8MB3("UTF-8", 3, "Unicode up to U+FFFF"),
  ASCII("US-ASCII", 1, "ASCII"),
  LATIN1("windows-1252", 1, "Windows-1252, western Europe"),
  LATIN2("ISO-8859-2", 1, "ISO 8859-2, central Europe"),
  LATIN5("ISO-8859-9", 1, "ISO 8859-9, Turkish"),
  LATIN7("ISO-8859-13", 1, "ISO 8859-13, Baltic"),
  GREEK("ISO-8859-7", 1, "ISO 8859-7, Greek"),
  HEBREW("ISO-8859-8", 1, "ISO 8859-8, Hebrew"),
  CP1250("windows-1250", 1, "Windows-1250, central Europe"),
  CP1251("windows-1251", 1, "Windows-1251, Cyrillic"),

  CP1257("windows-1257", 1, "Windows-1257, Baltic"),
  CP850("IBM850", 1, "DOS, western Europe"),
  CP852("IBM852", 1, "DOS, central Europe"),
  CP866("IBM866", 1, "DOS, Cyrillic"),
  KOI8R("KOI8-R", 1, "KOI8-R, Russian"),
  KOI8U("KOI8-U", 1, "KOI8-U, Ukrainian"),
  TIS620("TIS-620", 1, "TIS-620, Thai"),
  GB2312("GB2312", 2, "GB2312, simplified Chinese"),
  GBK("GBK", 2, "GBK, simplified Chinese"),
  BIG5("Big5", 2, "Big5, traditional Chinese"),
  SJIS("Shift_JIS", 2, "Shift JIS, Japanese"),
  CP932("windows-31j", 2, "Windows-31J, Japanese"),
  EUCKR("EUC-KR", 2, "EUC-KR, Korean"),
  CP1256("windows-1256", 1, "Windows-1256, Arabic"),
  MACROMAN("x-MacRoman", 1, "Mac, western Europe"),
  MACCE("x-MacCentralEurope", 1, "Mac, central Europe"),
  UJIS("EUC-JP", 3, "EUC-JP, Japanese"),
  EUCJPMS("x-eucJP-Open", 3, "EUC-JP for Windows, Japanese"),
  GB18030("GB18030", 4, "GB18030, Chinese"),
  UCS2("UTF-16BE", 2, "UCS-2, Unicode up to U+FFFF"),
  UTF16("UTF-16BE", 4, "UTF-16 Unicode"),
  UTF16LE("UTF-16LE", 4, "UTF-16LE Unicode"),
  UTF32("UTF-32BE", 4, "UTF-32 Unicode"),
  ARMSCII8("US-ASCII", 1, "ARMSCII-8, Armenian"),
  DEC8("US-ASCII", 1, "DEC, western Europe"),
  GEOSTD8("US-ASCII", 1, "GEOSTD8, Georgian"),
  HP8("US-ASCII", 1, "HP, western Europe"),
  KEYBCS2("US-ASCII", 1, "DOS, Czech and Slovak"),
  SWE7("US-ASCII", 1, "Seven bits, Swedish");

  private final String javaName;
  private final int maxBytes;
  private final String description;

  CharacterSet(String javaName, int maxBytes, String description) {
    this.javaName = javaName;
    this.maxBytes = maxBytes;
    this.description = description;
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The JDK's name for it, or ASCII's if the JDK lacks it. */
  public String javaName() {
    return javaName;
  }

  /** Of one character. */
  public int maxBytes() {
    return maxBytes;
  }

  public String description() {
    return description;
  }

  /** Whether its bytes are not those that a node holds. */
  public boolean needsTranscoding() {
    return this != UTF8MB4 && this != UTF8MB3 && this != BINARY;
  }

  /** Only such a set can be that of a connection. */
  public boolean extendsAscii() {
    return this != UCS2 && this != UTF16 && this != UTF16LE && this != UTF32 && this != SWE7;
  }

  public Collation defaultCollation() {
    return Collation.defaultOf(this);
  }
}
