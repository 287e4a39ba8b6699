package io.teraleaf.execution.function.encoding;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.CommonTypes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** IP addresses as text, numbers and bytes. No name is ever looked up. */
public final class AddressFunctions {
  private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
  private static final Pattern SHORT_IPV4 = Pattern.compile("\\d{0,9}(\\.\\d{0,9}){0,3}(?<=\\d)");
  private static final Pattern GROUPS =
      Pattern.compile("(\\p{XDigit}{1,4}(:\\p{XDigit}{1,4}){0,7})?");
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_BYTES = 16;
  private static final int MAX_IPV6_LENGTH = 45;

  private AddressFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("inet_aton")
        .about("s", "An IPv4 address as a number")
        .takes(STRING)
        .returns(SqlType.BIGINT)
        .as(in ->
            in.mapToLongs(row -> {
              long number = number(in.strings(0).text(row));
              return number >= 0
                  ? number
                  : in.nullAt(row, ErrorCode.WRONG_VALUE_FOR_FUNCTION, in.incorrectString(row));
            }));
    table
        .define("inet_ntoa")
        .about("n", "The IPv4 address of a number")
        .takes(INTEGER)
        .returns(SqlType.varchar(15))
        .as(in ->
            in.mapToBytes(row -> {
              long number = in.longAt(0, row);
              return number >>> Integer.SIZE == 0 ? dotted((int) number).getBytes(UTF_8) : null;
            }));
    table
        .define("inet6_aton")
        .about("s", "The 4 or 16 bytes of an IPv4 or IPv6 address")
        .takes(STRING)
        .returns(CommonTypes.string(IPV6_BYTES, Collation.BINARY))
        .as(in ->
            in.mapToBytes(row -> {
              String text = in.strings(0).text(row);
              byte[] address = text.contains(":") ? ipv6(text) : ipv4(text);
              if (address == null) {
                in.workspace().warn(ErrorCode.WRONG_VALUE_FOR_FUNCTION, in.incorrectString(row));
              }
              return address;
            }));
    table
        .define("inet6_ntoa")
        .about("bytes", "The reverse of `INET6_ATON`")
        .takes(STRING)
        .returns(SqlType.varchar(MAX_IPV6_LENGTH))
        .as(in ->
            in.mapToBytes(
                row -> in.type(0).hasBinaryText() ? text(in.strings(0).bytes(row)) : null));
    table
        .define("is_ipv4")
        .about("s", "Whether `s` is an IPv4 address")
        .takes(STRING)
        .returns(SqlType.BOOLEAN)
        .as(in -> in.mapToLongs(row -> ipv4(in.strings(0).text(row)) == null ? 0 : 1));
    table
        .define("is_ipv6")
        .about("s", "Whether `s` is an IPv6 address")
        .takes(STRING)
        .returns(SqlType.BOOLEAN)
        .as(in -> in.mapToLongs(row -> ipv6(in.strings(0).text(row)) == null ? 0 : 1));
  }

  /** Negative if malformed. In a short form such as 127.1, the last part is the lowest byte. */
  private static long number(String text) {
    if (!SHORT_IPV4.matcher(text).matches()) {
      return -1;
    }
    String[] parts = text.split("\\.", -1);
    long number = 0;
    for (int i = 0; i < parts.length; i++) {
      long part = parts[i].isEmpty() ? 0 : Long.parseLong(parts[i]);
      if (part > 0xFF) {
        return -1;
      }
      number |= i == parts.length - 1 ? part : part << (Byte.SIZE * (IPV4_BYTES - 1 - i));
    }
    return number;
  }

  private static byte @Nullable [] ipv4(String text) {
    long number = IPV4.matcher(text).matches() ? number(text) : -1;
    return number < 0 ? null : ByteBuffer.allocate(IPV4_BYTES).putInt((int) number).array();
  }

  private static byte @Nullable [] ipv6(String written) {
    if (written.length() > MAX_IPV6_LENGTH || !written.contains(":")) {
      return null;
    }
    int last = written.lastIndexOf(':') + 1;
    byte[] tail = ipv4(written.substring(last));
    String text =
        tail == null
            ? written
            : written.substring(0, last)
                + HexFormat.of().formatHex(tail, 0, 2)
                + ":"
                + HexFormat.of().formatHex(tail, 2, 4);
    String[] halves = text.split("::", -1);
    if (halves.length > 2 || !Arrays.stream(halves).allMatch(GROUPS.asMatchPredicate())) {
      return null;
    }
    byte[] front = groups(halves[0]);
    byte[] back = groups(halves.length == 2 ? halves[1] : "");
    int gap = IPV6_BYTES - front.length - back.length;
    return gap < 0 || (gap > 0) != (halves.length == 2)
        ? null
        : ByteBuffer.allocate(IPV6_BYTES).put(front).put(front.length + gap, back).array();
  }

  private static byte[] groups(String text) {
    String[] groups = text.isEmpty() ? new String[0] : text.split(":", -1);
    ByteBuffer bytes = ByteBuffer.allocate(2 * groups.length);
    for (String group : groups) {
      bytes.putShort((short) HexFormat.fromHexDigits(group));
    }
    return bytes.array();
  }

  private static String dotted(int address) {
    return (address >>> 24)
        + "."
        + (address >>> 16 & 0xFF)
        + "."
        + (address >>> 8 & 0xFF)
        + "."
        + (address & 0xFF);
  }

  private static byte @Nullable [] text(byte[] address) {
    ByteBuffer bytes = ByteBuffer.wrap(address);
    return switch (address.length) {
      case IPV4_BYTES -> dotted(bytes.getInt()).getBytes(UTF_8);
      case IPV6_BYTES -> ipv6Text(bytes).getBytes(UTF_8);
      default -> null;
    };
  }

  /** The first of the longest runs of zeros is left out. */
  private static String ipv6Text(ByteBuffer bytes) {
    List<String> groups =
        IntStream.range(0, IPV6_BYTES / 2)
            .mapToObj(i -> Integer.toHexString(bytes.getChar(2 * i)))
            .toList();
    for (int length = groups.size(); length > 0; length--) {
      int start = Collections.indexOfSubList(groups, Collections.nCopies(length, "0"));
      if (start == 0 && (length == 6 || (length == 5 && groups.get(5).equals("ffff")))) {
        return (length == 6 ? "::" : "::ffff:") + dotted(bytes.getInt(IPV6_BYTES - IPV4_BYTES));
      }
      if (start >= 0) {
        return String.join(":", groups.subList(0, start))
            + "::"
            + String.join(":", groups.subList(start + length, groups.size()));
      }
    }
    return String.join(":", groups);
  }
}
