package io.teraleaf.e2e.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result as the corpus writes it: one value a line, or a hash of those lines. */
record Values(List<String> lines) {
  private static final Pattern HASH = Pattern.compile("\\d+ values hashing to \\p{XDigit}{32}");
  private static final Pattern LEADING_NUMBER =
      Pattern.compile("\\s*([-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?)");

  static Values of(ResultSet result, String types, Check.Order order) throws SQLException {
    List<String[]> rows = new ArrayList<>();
    while (result.next()) {
      String[] row = new String[types.length()];
      for (int column = 0; column < row.length; column++) {
        row[column] = spell(types.charAt(column), result.getBytes(column + 1));
      }
      rows.add(row);
    }
    if (order == Check.Order.ROWSORT) {
      rows.sort(Arrays::compare);
    }
    Stream<String> values = rows.stream().flatMap(Arrays::stream);
    return new Values((order == Check.Order.VALUESORT ? values.sorted() : values).toList());
  }

  /** These values in the form that the expected ones have. */
  List<String> inFormOf(List<String> expected) {
    boolean hashed = expected.size() == 1 && HASH.matcher(expected.getFirst()).matches();
    return hashed ? List.of(hash()) : lines;
  }

  String hash() {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      lines.forEach(line -> digest.update((line + "\n").getBytes(UTF_8)));
      return lines.size() + " values hashing to " + HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String spell(char type, byte @Nullable [] value) {
    if (value == null) {
      return "NULL";
    }
    String text = new String(value, StandardCharsets.ISO_8859_1);
    return switch (type) {
      case 'I' -> number(text).toBigInteger().toString();
      // As C's %.3f, which rounds the binary value and keeps the sign of a zero.
      case 'R' -> {
        double real = number(text).doubleValue();
        BigDecimal size = new BigDecimal(Math.abs(real)).setScale(3, RoundingMode.HALF_EVEN);
        yield (real < 0 ? "-" : "") + size.toPlainString();
      }
      default -> text.isEmpty() ? "(empty)" : text.replaceAll("[^ -~]", "@");
    };
  }

  private static BigDecimal number(String text) {
    Matcher number = LEADING_NUMBER.matcher(text);
    return number.lookingAt() ? new BigDecimal(number.group(1)) : BigDecimal.ZERO;
  }
}
