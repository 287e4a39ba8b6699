package io.teraleaf.execution.function.encoding;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.TextBuilder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.CRC32;

/** Checksums and digests. */
public final class DigestFunctions {
  private DigestFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("crc32")
        .about("s", "The CRC-32 checksum")
        .takes(STRING)
        .returns(SqlType.integer(TypeKind.INT, true))
        .as(DigestFunctions::checksum);
    table
        .define("md5")
        .about("s", "The MD5 digest in hexadecimal")
        .takes(STRING)
        .returns(SqlType.varchar(32))
        .as(in -> digest(in, "MD5"));
    table
        .define("sha1", "sha")
        .about("s", "The SHA-1 digest in hexadecimal")
        .takes(STRING)
        .returns(SqlType.varchar(40))
        .as(in -> digest(in, "SHA-1"));
    table
        .define("sha2")
        .about("s, bits", "The SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal")
        .takes(STRING, INTEGER)
        .returns(SqlType.varchar(128))
        .as(DigestFunctions::sha2);
  }

  private static LongVector checksum(Arguments in) {
    BytesVector text = in.strings(0);
    CRC32 checksum = new CRC32();
    return in.mapToLongs(row -> {
      checksum.reset();
      checksum.update(text.data(), text.starts()[row], text.length(row));
      return checksum.getValue();
    });
  }

  private static BytesVector digest(Arguments in, String algorithm) {
    MessageDigest digest = digestOf(algorithm);
    return in.mapToStrings((row, out) -> append(digest, in.strings(0), row, out));
  }

  private static BytesVector sha2(Arguments in) {
    Map<Long, MessageDigest> digests = new HashMap<>();
    return in.mapToStrings((row, out) -> {
      long bits = in.longAt(1, row) == 0 ? 256 : in.longAt(1, row);
      if (bits == 224 || bits == 256 || bits == 384 || bits == 512) {
        append(
            digests.computeIfAbsent(bits, _ -> digestOf("SHA-" + bits)), in.strings(0), row, out);
      } else {
        in.nullAt(
            row,
            ErrorCode.WRONG_ARGUMENTS_TO_FUNCTION,
            "Incorrect parameters in the call to native function 'sha2'");
      }
    });
  }

  private static void append(MessageDigest digest, BytesVector text, int row, TextBuilder out) {
    digest.update(text.data(), text.starts()[row], text.length(row));
    out.appendAscii(HexFormat.of().formatHex(digest.digest()));
  }

  private static MessageDigest digestOf(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this Java runtime lacks " + algorithm, e);
    }
  }
}
