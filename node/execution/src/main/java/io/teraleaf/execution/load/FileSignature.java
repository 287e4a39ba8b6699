package io.teraleaf.execution.load;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.HexFormat;

/** What the first bytes of a file say about it. */
final class FileSignature {
  private static final int LENGTH = 4;
  private static final String UTF8_MARK = "efbbbf";

  private FileSignature() {}

  /** The file without its byte-order mark; fails if it is not text in the stated encoding. */
  static InputStream openText(InputStream file, Statement.LoadData load) throws IOException {
    byte[] head = file.readNBytes(LENGTH);
    String hex = HexFormat.of().formatHex(head);
    boolean marked = hex.startsWith(UTF8_MARK);
    if (marked && load.format().encoding() == LoadFormat.Encoding.LATIN1) {
      throw refuse(load, "starts with a UTF-8 byte-order mark; load it with CHARACTER SET utf8mb4");
    }
    if (hex.matches("(fffe|feff|0000feff).*|((?!00)..00){2}|(00(?!00)..){2}")) {
      throw refuse(load, "is UTF-16 or UTF-32; convert it to UTF-8, for example with iconv");
    }
    if (hex.matches("1f8b08.*|504b0304|28b52ffd|fd377a58")) {
      throw refuse(load, "is compressed; unpack it first");
    }
    int skipped = marked ? UTF8_MARK.length() / 2 : 0;
    PushbackInputStream text = new PushbackInputStream(file, LENGTH);
    text.unread(head, skipped, head.length - skipped);
    return text;
  }

  private static SqlException refuse(Statement.LoadData load, String problem) {
    return new SqlException(
        ErrorCode.INVALID_CHARACTER_STRING, "File '" + load.fileName() + "' " + problem);
  }
}
