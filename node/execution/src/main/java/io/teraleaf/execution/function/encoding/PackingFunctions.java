package io.teraleaf.execution.function.encoding;

import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.TextBuilder;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.CommonTypes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.zip.Deflater;
import java.util.zip.InflaterInputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Compression and encryption, in MySQL's formats, so that values can move between the two. */
public final class PackingFunctions {
  private static final SqlType BYTES =
      CommonTypes.string(SqlType.LONG_TEXT_BYTES, Collation.BINARY);
  private static final int AES_KEY_BYTES = 16;
  private static final int LENGTH_MASK = 0x3FFF_FFFF;

  private PackingFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("compress")
        .about("s", "The length, and the bytes compressed by zlib")
        .takes(STRING)
        .returns(BYTES)
        .as(in -> in.mapToBytes(row -> compress(in.strings(0).bytes(row))));
    table
        .define("uncompress")
        .about("s", "What `COMPRESS` was given; NULL if `s` is not its result")
        .takes(STRING)
        .returns(BYTES)
        .as(in -> in.mapToBytes(row -> uncompress(in.strings(0).bytes(row), in.workspace())));
    table
        .define("uncompressed_length")
        .about("s", "The length of what `COMPRESS` was given")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> statedLength(in.strings(0).bytes(row))));
    table
        .define("aes_encrypt")
        .about(
            "s, key", "AES-128 in ECB mode, which is MySQL's default and shows where blocks repeat")
        .takes(STRING, STRING)
        .returns(BYTES)
        .as(in -> crypt(in, Cipher.ENCRYPT_MODE));
    table
        .define("aes_decrypt")
        .about("s, key", "What `AES_ENCRYPT` was given; for another key, NULL or garbage")
        .takes(STRING, STRING)
        .returns(BYTES)
        .as(in -> crypt(in, Cipher.DECRYPT_MODE));
  }

  private static byte[] compress(byte[] plain) {
    if (plain.length == 0) {
      return plain;
    }
    ByteWriter out = new ByteWriter();
    out.writeInt(plain.length);
    byte[] buffer = new byte[4096];
    try (Deflater deflater = new Deflater()) {
      deflater.setInput(plain);
      deflater.finish();
      while (!deflater.finished()) {
        out.writeRaw(buffer, 0, deflater.deflate(buffer));
      }
    }
    // A CHAR column would drop a final space.
    if (out.array()[out.size() - 1] == ' ') {
      out.writeByte('.');
    }
    return out.toByteArray();
  }

  private static int statedLength(byte[] packed) {
    return packed.length <= Integer.BYTES
        ? 0
        : ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt() & LENGTH_MASK;
  }

  private static byte @Nullable [] uncompress(byte[] packed, Workspace workspace) {
    int length = statedLength(packed);
    if (packed.length == 0) {
      return packed;
    }
    if (length > 0 && length <= TextBuilder.MAX_STRING_BYTES) {
      workspace.chargeGrowing(length);
      try (var in =
          new InflaterInputStream(
              new ByteArrayInputStream(packed, Integer.BYTES, packed.length - Integer.BYTES))) {
        byte[] plain = in.readNBytes(length);
        if (in.read() < 0) {
          return plain;
        }
      } catch (IOException _) {
        // Reported below, as a wrong length is.
      }
    }
    workspace.warn(ErrorCode.CORRUPT_COMPRESSED_DATA, "ZLIB: Input data corrupted");
    return null;
  }

  @SuppressWarnings("InsecureCryptoUsage") // The format is MySQL's.
  private static BytesVector crypt(Arguments in, int direction) {
    Cipher cipher;
    try {
      cipher = Cipher.getInstance("AES/ECB/PKCS5Padding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java runtime lacks AES", e);
    }
    return in.mapToBytes(row -> {
      byte[] input = in.strings(0).bytes(row);
      try {
        cipher.init(direction, key(in.strings(1).bytes(row)));
        return direction == Cipher.DECRYPT_MODE && input.length == 0 ? null : cipher.doFinal(input);
      } catch (GeneralSecurityException _) {
        return null;
      }
    });
  }

  /** A key of any length is folded onto itself. */
  private static SecretKeySpec key(byte[] given) {
    byte[] key = new byte[AES_KEY_BYTES];
    for (int at = 0; at < given.length; at++) {
      key[at % AES_KEY_BYTES] ^= given[at];
    }
    return new SecretKeySpec(key, "AES");
  }
}
