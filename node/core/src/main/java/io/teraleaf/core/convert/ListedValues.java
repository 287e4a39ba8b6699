package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Members;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;

/** The numbers that the values of an ENUM or a SET stand for. */
public final class ListedValues {
  private ListedValues() {}

  /** The type of {@link #numbers}. */
  public static SqlType numberType(SqlType listed) {
    return listed.kind() == TypeKind.SET && listed.members().size() == Long.SIZE
        ? SqlType.BIGINT_UNSIGNED
        : SqlType.BIGINT;
  }

  public static ColumnVector numbers(SqlType type, BytesVector values) {
    long[] numbers = new long[values.size()];
    for (int row = 0; row < numbers.length; row++) {
      if (!values.isNull(row)) {
        numbers[row] = number(type, values.data(), values.starts()[row], values.ends()[row]);
      }
    }
    return numberType(type).layout() == Layout.LONG
        ? new LongVector(numbers, values.nulls(), numbers.length)
        : new WideVector(new long[numbers.length], numbers, null, values.nulls(), numbers.length);
  }

  /** What is no member counts for nothing. */
  static long number(SqlType type, byte[] text, int from, int to) {
    if (type.kind() == TypeKind.ENUM) {
      return type.members().find(text, from, to, type.collation()) + 1L;
    }
    long bits = 0;
    for (int start = from; start < to; start = endOfItem(text, start, to) + 1) {
      int member = type.members().find(text, start, endOfItem(text, start, to), type.collation());
      bits |= member == Members.NOT_FOUND ? 0 : 1L << member;
    }
    return bits;
  }

  /** Whether the text is a member of an ENUM, or only has members of a SET. */
  static boolean isAllowed(SqlType type, byte[] text, int from, int to) {
    if (type.kind() == TypeKind.ENUM) {
      return number(type, text, from, to) != 0;
    }
    for (int start = from; from < to && start <= to; start = endOfItem(text, start, to) + 1) {
      if (type.members().find(text, start, endOfItem(text, start, to), type.collation())
          == Members.NOT_FOUND) {
        return false;
      }
    }
    return true;
  }

  /** Writes the value that a number stands for. */
  static void write(ByteWriter out, SqlType type, long number) {
    if (type.kind() == TypeKind.ENUM) {
      writeMember(out, type.members(), (int) number - 1);
      return;
    }
    int start = out.size();
    for (long rest = number; rest != 0; rest &= rest - 1) {
      if (out.size() > start) {
        out.writeByte(',');
      }
      writeMember(out, type.members(), Long.numberOfTrailingZeros(rest));
    }
  }

  private static void writeMember(ByteWriter out, Members members, int member) {
    out.writeRaw(
        members.data(), members.start(member), members.end(member) - members.start(member));
  }

  private static int endOfItem(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] != ',') {
      at++;
    }
    return at;
  }
}
