package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Assigns to an ENUM or a SET column: by name, or else by the number that a value stands for. */
final class ListedConversion implements Assignment.Conversion {
  private final ColumnSchema column;
  private final SqlType type;

  /** Unsigned. */
  private final long maximum;

  private final ByteWriter value = new ByteWriter();

  ListedConversion(ColumnSchema column) {
    this.column = column;
    type = column.type();
    int size = type.members().size();
    maximum = type.kind() == TypeKind.ENUM ? size : -1L >>> (Long.SIZE - size);
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    if (from.equals(type)) {
      return values;
    }
    VectorBuilder result = new VectorBuilder(Layout.BYTES, values.size());
    ColumnVector given = from.isTemporal() ? ValueText.ofVector(from, values) : values;
    for (int row = 0; row < given.size(); row++) {
      if (given.isNull(row)) {
        result.appendNull();
        continue;
      }
      value.truncate(0);
      ListedValues.write(
          value,
          type,
          given instanceof BytesVector text
              ? ofText(text, row)
              : checked(wholePart(from, given, row), row));
      result.appendBytes(value.array(), 0, value.size());
    }
    return result.build();
  }

  /** An ENUM gets the empty string, and a SET those members that it knows. */
  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    value.truncate(0);
    if (type.kind() == TypeKind.SET && !from.isTemporal()) {
      ListedValues.write(
          value,
          type,
          values instanceof BytesVector text
              ? ListedValues.number(type, text.data(), text.starts()[row], end(text, row))
              : wholePart(from, values, row).longValue() & maximum);
    }
    return Value.of(value.toByteArray());
  }

  private long ofText(BytesVector text, int row) {
    int from = text.starts()[row];
    int to = end(text, row);
    if (ListedValues.isAllowed(type, text.data(), from, to)) {
      long number = ListedValues.number(type, text.data(), from, to);
      return type.kind() == TypeKind.ENUM && number > 0
          ? type.members().firstInAnyCase((int) number - 1, type.collation()) + 1
          : number;
    }
    String digits = new String(text.data(), from, to - from, UTF_8);
    if (!digits.matches("\\d{1,20}")) {
      throw truncated(row);
    }
    return checked(new BigInteger(digits), row);
  }

  /** Final spaces do not count. */
  private int end(BytesVector text, int row) {
    int end = text.ends()[row];
    while (type.collation() != Collation.BINARY
        && end > text.starts()[row]
        && text.data()[end - 1] == ' ') {
      end--;
    }
    return end;
  }

  private static BigInteger wholePart(SqlType from, ColumnVector numbers, int row) {
    BigDecimal number =
        numbers instanceof DoubleVector doubles
            ? BigDecimal.valueOf(doubles.values()[row])
            : Decimals.toBigDecimal(numbers, row, from.scale());
    return number.toBigInteger();
  }

  private long checked(BigInteger number, int row) {
    if (number.signum() < (type.kind() == TypeKind.ENUM ? 1 : 0)
        || number.bitLength() > Long.SIZE
        || Long.compareUnsigned(number.longValue(), maximum) > 0) {
      throw truncated(row);
    }
    return number.longValue();
  }

  private RejectedValue truncated(int row) {
    return RejectedValue.of(ErrorCode.DATA_TRUNCATED, "Data truncated", column, row);
  }
}
