package io.teraleaf.execution.function.time;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.DATETIME;
import static io.teraleaf.execution.function.call.Accepts.STRING;
import static io.teraleaf.execution.function.call.Accepts.TIME;

import io.teraleaf.core.convert.TemporalParser;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.TemporalCasts;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The functions that add and subtract values of TIME, to and from a TIME or a DATETIME. */
public final class TimeArithmetic {
  private TimeArithmetic() {}

  public static void declare(FunctionTable table) {
    table
        .define("timediff")
        .about("later, earlier", "The TIME between two times")
        .takes(ANY, ANY)
        .aligns(TimeArithmetic::operands)
        .returns(arguments -> SqlType.time(scale(arguments)))
        .as(TimeArithmetic::difference);
    sum(table.define("addtime").about("d, time", "A time plus a TIME"), 1);
    sum(table.define("subtime").about("d, time", "A time less a TIME"), -1);
    table
        .define("timestamp")
        .about("d[, time]", "The DATETIME, plus a TIME")
        .takes(DATETIME)
        .optional(TIME)
        .rewrites(arguments ->
            arguments.size() == 1 ? arguments.getFirst() : table.resolve("addtime", arguments));
  }

  private static void sum(Definition definition, int sign) {
    definition
        .takes(ANY, TIME)
        .aligns(TimeArithmetic::operands)
        .returns(TimeArithmetic::sumType)
        .as(in -> add(in, sign));
  }

  private static List<Expression> operands(List<Expression> arguments) {
    return arguments.stream()
        .map(argument ->
            switch (argument.type().kind()) {
              case TIME -> argument;
              case DATE, DATETIME, TIMESTAMP -> DATETIME.convert(argument);
              default -> STRING.convert(argument);
            })
        .toList();
  }

  private static int scale(List<Expression> arguments) {
    return arguments.stream().mapToInt(Accepts::secondsScale).max().orElseThrow();
  }

  private static SqlType sumType(List<Expression> arguments) {
    return switch (arguments.getFirst().type().kind()) {
      case TIME -> SqlType.time(scale(arguments));
      case DATETIME, TIMESTAMP -> SqlType.datetime(scale(arguments));
      default -> DateArithmetic.DATETIME_TEXT;
    };
  }

  private static LongVector difference(Arguments in) {
    Operand later = new Operand(in, 0);
    Operand earlier = new Operand(in, 1);
    return in.mapToLongs(row -> {
      long span = later.read(row) - earlier.read(row);
      return later.hasDate == earlier.hasDate ? clamp(span, in) : in.nullAt(row);
    });
  }

  private static ColumnVector add(Arguments in, int sign) {
    Operand start = new Operand(in, 0);
    IntToLongFunction sum =
        row -> {
          long micros = start.read(row) + sign * in.longAt(1, row);
          return start.hasDate ? TemporalCasts.dateTimeInRange(micros, in, row) : clamp(micros, in);
        };
    if (!in.resultType().isString()) {
      return in.mapToLongs(sum);
    }
    LongVector cell = LongVector.of(0);
    return in.mapToStrings((row, out) -> {
      long micros = sum.applyAsLong(row);
      cell.values()[0] = micros;
      int scale = micros % Temporals.MICROS_PER_SECOND == 0 ? 0 : SqlType.MAX_TIME_SCALE;
      out.appendValue(start.hasDate ? SqlType.datetime(scale) : SqlType.time(scale), cell, 0);
    });
  }

  private static long clamp(long micros, Arguments in) {
    return TemporalCasts.clampTime(micros, in, () -> micros / Temporals.MICROS_PER_HOUR + " hours");
  }

  /** Reads an argument, whose text may be a time in one row and a date with a time in the next. */
  private static final class Operand {
    private final Arguments in;
    private final ColumnVector values;
    private final TemporalParser parser;
    private boolean hasDate;

    Operand(Arguments in, int argument) {
      this.in = in;
      values = in.vector(argument);
      parser = in.workspace().newTemporalParser();
      hasDate = in.type(argument).kind() != TypeKind.TIME;
    }

    long read(int row) {
      if (!(values instanceof BytesVector text)) {
        return ((LongVector) values).values()[row];
      }
      hasDate = TemporalParser.hasDateShape(text.data(), text.starts()[row], text.ends()[row]);
      return hasDate
          ? TemporalCasts.parseDateTime(parser, text, in, row)
          : clamp(TemporalCasts.parseTime(parser, text, in, row), in);
    }
  }
}
