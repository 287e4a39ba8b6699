package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NumberParserTest {
  private final Random random = new Random(1);
  private final NumberParser parser = new NumberParser();

  private String digits(int maxCount) {
    StringBuilder digits = new StringBuilder();
    for (int count = random.nextInt(maxCount + 1); count > 0; count--) {
      digits.append("01234567890995".charAt(random.nextInt(14)));
    }
    return digits.toString();
  }

  private NumberParser.Outcome parse(String text) {
    byte[] padded = ("7" + text + "7").getBytes(UTF_8);
    return parser.parse(padded, 1, padded.length - 1);
  }

  @Test
  void agreesWithBigDecimalAndParseDouble() {
    for (int i = 0; i < 50_000; i++) {
      String text =
          List.of("", "-", "+").get(random.nextInt(3))
              + random.nextInt(10)
              + digits(random.nextBoolean() ? 8 : 22)
              + (random.nextBoolean() ? "." + digits(12) : "")
              + (random.nextInt(3) == 0 ? "e" + random.nextInt(-330, 330) / (1 + i % 20) : "");
      int scale = random.nextInt(31);
      BigDecimal exact = new BigDecimal(text);
      BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
      BigInteger unscaled = rounded.unscaledValue();

      assertThat(parse(text)).as(text).isEqualTo(NumberParser.Outcome.VALID);
      assertThat(parser.toDouble()).as(text).isEqualTo(Double.parseDouble(text));
      assertThat(parser.toBigInteger(scale)).as(text).isEqualTo(unscaled);
      assertThat(parser.toLong(scale))
          .as(text)
          .isEqualTo(unscaled.bitLength() < 64 ? unscaled.longValue() : Decimals.OVERFLOW);
      assertThat(parser.isRoundedAt(scale)).as(text).isEqualTo(rounded.compareTo(exact) != 0);
    }
  }

  @Test
  void plainPathTakesExactlyThePlainSpellings() {
    for (int i = 0; i < 50_000; i++) {
      int scale = random.nextInt(6);
      byte[] text =
          ((random.nextBoolean() ? "-" : "") + digits(18) + (scale > 0 ? "." + digits(6) : ""))
              .getBytes(UTF_8);
      if (text.length > 0 && random.nextInt(4) == 0) {
        text[random.nextInt(text.length)] = (byte) random.nextInt(256);
      }
      int offset = random.nextInt(10);
      byte[] data = new byte[offset + text.length];
      random.nextBytes(data);
      System.arraycopy(text, 0, data, offset, text.length);
      String spelled = new String(text, UTF_8);
      boolean plain =
          text.length <= 19
              && spelled.matches("-?\\d{1,16}" + (scale > 0 ? "\\.\\d{" + scale + "}" : ""));

      assertThat(NumberParser.parsePlain(data, offset, data.length, scale))
          .as(spelled)
          .isEqualTo(plain ? Long.parseLong(spelled.replace(".", "")) : Decimals.OVERFLOW);
    }
  }

  @Test
  void tellsJunkFromNoNumber() {
    assertThat(Stream.of(" 1 ", "1.", ".5", "\t1e2\n").map(this::parse))
        .containsOnly(NumberParser.Outcome.VALID);
    assertThat(Stream.of("1x", "1 2", "1e", "1e+", "0x1", "1,5").map(this::parse))
        .containsOnly(NumberParser.Outcome.TRAILING_JUNK);
    assertThat(Stream.of("", " ", "-", ".", "e5", "NaN", "--1").map(this::parse))
        .containsOnly(NumberParser.Outcome.NO_NUMBER);
  }

  @Test
  void absurdNumbersStaySmallInMemory() {
    parse("9".repeat(1_000_000) + "e999999999999");
    assertThat(parser.toBigInteger(30).bitLength()).isBetween(300, 2000);
    parse("1e-999999999999");
    assertThat(parser.toBigInteger(30)).isZero();
  }
}
