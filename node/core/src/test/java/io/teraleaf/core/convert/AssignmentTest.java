package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The vector paths; the SQL files cover each type's rules and messages. */
class AssignmentTest {
  private static final SqlType TEXT = SqlType.varchar(100);
  private static final List<SqlType> EXACT_TYPES =
      List.of(
          SqlType.integer(TypeKind.TINYINT, false),
          SqlType.integer(TypeKind.MEDIUMINT, true),
          SqlType.BIGINT,
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(5, 2),
          SqlType.decimal(18, 4),
          SqlType.decimal(38, 10),
          SqlType.decimal(65, 30));

  private final Random random = new Random(4);

  private static Assignment to(SqlType type) {
    return new Assignment(ColumnSchema.of("c", type), ZoneOffset.UTC, DateOrder.NONE, 0);
  }

  private Value randomValue(SqlType type) {
    if (random.nextInt(8) == 0) {
      return Value.NULL;
    }
    BigInteger magnitude =
        new BigInteger(random.nextInt(Decimals.maximum(type).bitLength() + 3), random);
    BigInteger number =
        (random.nextInt(4) == 0 ? magnitude.negate() : magnitude)
            .min(Decimals.maximum(type))
            .max(Decimals.minimum(type));
    return type.layout() == Layout.WIDE ? Value.of(number) : Value.of(number.longValue());
  }

  @Test
  void exactNumbersAndTheirTextConvertAsBigDecimalDoes() {
    for (int i = 0; i < 5000; i++) {
      SqlType from = EXACT_TYPES.get(random.nextInt(EXACT_TYPES.size()));
      SqlType target = EXACT_TYPES.get(random.nextInt(EXACT_TYPES.size()));
      List<Value> values = Stream.generate(() -> randomValue(from)).limit(5).toList();
      ColumnVector numbers = ColumnVector.of(from.layout(), values);

      assertThat(outcome(target, from, numbers))
          .as("%s to %s", values, target)
          .isEqualTo(expected(target, from, values, false));
      assertThat(outcome(target, TEXT, ValueText.ofVector(from, numbers)))
          .as("text of %s to %s", values, target)
          .isEqualTo(expected(target, from, values, true));
    }
  }

  private static String outcome(SqlType target, SqlType from, ColumnVector values) {
    try {
      ColumnVector stored = to(target).apply(from, values);
      assertThat(stored.layout()).isEqualTo(target.layout());
      return IntStream.range(0, stored.size())
          .mapToObj(row -> ValueText.of(target, stored.get(row)))
          .toList()
          .toString();
    } catch (RejectedValue rejected) {
      return rejected.code() + " at " + rejected.row();
    }
  }

  private static String expected(SqlType target, SqlType from, List<Value> values, boolean asText) {
    List<String> results = new ArrayList<>();
    for (Value value : values) {
      if (value.isNull()) {
        results.add("NULL");
        continue;
      }
      BigDecimal number = Decimals.toBigDecimal(value, from.scale());
      BigDecimal rounded = number.setScale(target.scale(), RoundingMode.HALF_UP);
      if (rounded.unscaledValue().compareTo(Decimals.maximum(target)) > 0
          || rounded.unscaledValue().compareTo(Decimals.minimum(target)) < 0
          || (target.unsigned() && !asText && number.signum() < 0)) {
        return ErrorCode.COLUMN_OUT_OF_RANGE + " at " + results.size();
      }
      results.add(rounded.toPlainString());
    }
    return results.toString();
  }

  @Test
  void doublesRoundAsTheirPrintedDigitsDo() {
    for (int i = 0; i < 20_000; i++) {
      BigDecimal number = BigDecimal.valueOf((random.nextLong() >> random.nextInt(20, 64)) * 5, 3);
      assertThat(Decimals.unscaled(number.doubleValue(), 2))
          .isEqualTo(number.setScale(2, RoundingMode.HALF_UP).unscaledValue().longValue());
    }
  }

  @Test
  void whateverANullRowHoldsIsIgnored() {
    boolean[] nulls = {true};
    ColumnVector number = new LongVector(new long[] {Long.MAX_VALUE}, nulls, 1);
    ColumnVector text =
        new BytesVector(new byte[] {-1, -1}, new int[] {0}, new int[] {2}, nulls, 1);
    for (SqlType type : List.of(SqlType.INT, SqlType.FLOAT, SqlType.DATE, SqlType.varchar(1))) {
      assertThat(to(type).apply(SqlType.BIGINT, number).isNull(0)).isTrue();
      assertThat(to(type).apply(TEXT.withCollation(Collation.BINARY), text).isNull(0)).isTrue();
    }
  }

  @Test
  void badValueBeforeANullIsReportedFirst() {
    ColumnSchema column = new ColumnSchema("c", SqlType.INT, false, new ColumnDefault.None(), "");
    ColumnVector values =
        ColumnVector.of(Layout.BYTES, List.of(Value.of("1"), Value.of("x"), Value.NULL));

    assertThatThrownBy(
            () -> new Assignment(column, ZoneOffset.UTC, DateOrder.NONE, 0).apply(TEXT, values))
        .isInstanceOfSatisfying(RejectedValue.class, bad -> assertThat(bad.row()).isEqualTo(1));
  }

  @Test
  void utf8CheckAgreesWithTheDecoder() {
    byte[] edges = HexFormat.of().parseHex("417f808f909fa0bfc0c1c2dfe0edeff0f4f5ff");
    for (int i = 0; i < 50_000; i++) {
      byte[] data = "some plain ASCII around".getBytes(UTF_8);
      int at = random.nextInt(16);
      for (int count = random.nextInt(5); count > 0; count--) {
        data[at++] = edges[random.nextInt(edges.length)];
      }
      int to = random.nextInt(data.length + 1);
      assertThat(Utf8.isValid(data, 0, to)).isEqualTo(decodes(data, to));
    }
  }

  private static boolean decodes(byte[] data, int to) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(data, 0, to));
      return true;
    } catch (CharacterCodingException _) {
      return false;
    }
  }
}
