package io.teraleaf.execution.function.encoding;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.CommonTypes;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** Ids and random bytes. */
public final class UuidFunctions {
  private static final int UUID_BYTES = 16;
  private static final int MAX_RANDOM_BYTES = 1024;
  private static final SqlType TEXT = SqlType.varchar(36);
  private static final Pattern SPELLINGS =
      Pattern.compile(
          "\\p{XDigit}{32}|%1$s|\\{%1$s}"
              .formatted("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"));

  /** Where each of the first bytes comes from when the time's highest part is put first. */
  private static final int[] SWAPPED = {6, 7, 4, 5, 0, 1, 2, 3};

  /** Seeded when it is first needed. */
  private static final class Source {
    static final SecureRandom RANDOM = new SecureRandom();

    private Source() {}
  }

  private UuidFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("uuid")
        .about("", "A new random UUID, of version 4, for each row")
        .nondeterministic()
        .returns(TEXT)
        .as(in -> in.mapToStrings((_, out) -> out.appendAscii(UUID.randomUUID().toString())));
    table
        .define("is_uuid")
        .about("s", "Whether `s` spells a UUID")
        .takes(STRING)
        .returns(SqlType.BOOLEAN)
        .as(in ->
            in.mapToLongs(row -> SPELLINGS.matcher(in.strings(0).text(row)).matches() ? 1 : 0));
    table
        .define("uuid_to_bin")
        .about("s[, swap]", "The 16 bytes of a UUID; with `swap`, its third group comes first")
        .takes(STRING)
        .optional(INTEGER)
        .returns(CommonTypes.string(UUID_BYTES, Collation.BINARY))
        .as(in -> in.mapToBytes(row -> toBytes(in, row)));
    table
        .define("bin_to_uuid")
        .about("bytes[, swap]", "The reverse of `UUID_TO_BIN`")
        .takes(STRING)
        .optional(INTEGER)
        .returns(TEXT)
        .as(in -> in.mapToStrings((row, out) -> out.appendAscii(toText(in, row))));
    table
        .define("random_bytes")
        .about("n", "From 1 to 1,024 bytes that cannot be predicted")
        .takes(INTEGER)
        .nondeterministic()
        .returns(CommonTypes.string(MAX_RANDOM_BYTES, Collation.BINARY))
        .as(in -> in.mapToBytes(row -> random(in.longAt(0, row))));
  }

  private static byte[] toBytes(Arguments in, int row) {
    String text = in.strings(0).text(row);
    if (!SPELLINGS.matcher(text).matches()) {
      throw incorrect(in, row);
    }
    byte[] bytes = HexFormat.of().parseHex(text.replaceAll("[{}-]", ""));
    byte[] result = bytes.clone();
    for (int at = 0; at < SWAPPED.length && in.longAt(1, row, 0) != 0; at++) {
      result[at] = bytes[SWAPPED[at]];
    }
    return result;
  }

  private static String toText(Arguments in, int row) {
    byte[] given = in.strings(0).bytes(row);
    if (given.length != UUID_BYTES) {
      throw incorrect(in, row);
    }
    ByteBuffer bytes = ByteBuffer.wrap(given.clone());
    for (int at = 0; at < SWAPPED.length && in.longAt(1, row, 0) != 0; at++) {
      bytes.put(SWAPPED[at], given[at]);
    }
    return new UUID(bytes.getLong(), bytes.getLong()).toString();
  }

  private static SqlException incorrect(Arguments in, int row) {
    return new SqlException(ErrorCode.WRONG_VALUE_FOR_FUNCTION, in.incorrectString(row));
  }

  private static byte[] random(long count) {
    if (count < 1 || count > MAX_RANDOM_BYTES) {
      throw new SqlException(
          ErrorCode.VALUE_OUT_OF_RANGE, "length value is out of range in 'random_bytes'");
    }
    byte[] bytes = new byte[(int) count];
    Source.RANDOM.nextBytes(bytes);
    return bytes;
  }
}
