package io.teraleaf.execution.function;

import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.cast.DeclaredValues;
import io.teraleaf.execution.function.encoding.AddressFunctions;
import io.teraleaf.execution.function.encoding.BaseFunctions;
import io.teraleaf.execution.function.encoding.DigestFunctions;
import io.teraleaf.execution.function.encoding.PackingFunctions;
import io.teraleaf.execution.function.encoding.UuidFunctions;
import io.teraleaf.execution.function.json.JsonArguments;
import io.teraleaf.execution.function.json.JsonBuilding;
import io.teraleaf.execution.function.json.JsonEditing;
import io.teraleaf.execution.function.json.JsonElements;
import io.teraleaf.execution.function.json.JsonReading;
import io.teraleaf.execution.function.json.JsonSearching;
import io.teraleaf.execution.function.json.JsonValue;
import io.teraleaf.execution.function.number.MathFunctions;
import io.teraleaf.execution.function.number.Operators;
import io.teraleaf.execution.function.number.Rounding;
import io.teraleaf.execution.function.regexp.RegexpFunctions;
import io.teraleaf.execution.function.text.BuildingFunctions;
import io.teraleaf.execution.function.text.EncodingFunctions;
import io.teraleaf.execution.function.text.SearchingFunctions;
import io.teraleaf.execution.function.text.SlicingFunctions;
import io.teraleaf.execution.function.text.SpellingFunctions;
import io.teraleaf.execution.function.time.Buckets;
import io.teraleaf.execution.function.time.CalendarFunctions;
import io.teraleaf.execution.function.time.ClockFunctions;
import io.teraleaf.execution.function.time.DateArithmetic;
import io.teraleaf.execution.function.time.DateComparison;
import io.teraleaf.execution.function.time.DateFormatting;
import io.teraleaf.execution.function.time.DateParsing;
import io.teraleaf.execution.function.time.Periods;
import io.teraleaf.execution.function.time.TimeArithmetic;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.plan.WindowFunction;
import io.teraleaf.sql.session.SessionFunction;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Every scalar function and operator. */
public final class Functions implements FunctionCatalog {
  private static final FunctionTable TABLE = new FunctionTable();

  /** The functions that see text as the bytes of its own character set. */
  private static final Set<String> ON_BYTES =
      Set.of(
          "ascii ord length octet_length bit_length hex to_base64 crc32 md5 sha sha1 sha2 compress"
              .split(" ", -1));

  private static final String DATES = "Dates and times";

  /** The functions of dates that have an answer for those that the calendar lacks. */
  private static final Set<String> READING_ZERO_DATES =
      Set.of(
          "year",
          "quarter",
          "month",
          "day",
          "monthname",
          "last_day",
          "$extract",
          "date_format",
          "unix_timestamp",
          "$from_utc");

  static {
    TABLE.declare("Choices", List.of(Conditionals::declare));
    TABLE.declare(
        "Numbers", List.of(Operators::declare, Rounding::declare, MathFunctions::declare));
    TABLE.declare(
        "Strings",
        List.of(
            BuildingFunctions::declare,
            SlicingFunctions::declare,
            SearchingFunctions::declare,
            SpellingFunctions::declare));
    TABLE.declare("Regular expressions", List.of(RegexpFunctions::declare));
    TABLE.declare(
        "Encodings and digests",
        List.of(
            EncodingFunctions::declare,
            DeclaredValues::declare,
            BaseFunctions::declare,
            DigestFunctions::declare,
            PackingFunctions::declare,
            UuidFunctions::declare,
            AddressFunctions::declare));
    TABLE.declare(
        DATES,
        List.of(
            ClockFunctions::declare,
            CalendarFunctions::declare,
            DateArithmetic::declare,
            TimeArithmetic::declare,
            Buckets::declare,
            Periods::declare,
            DateFormatting::declare,
            DateParsing::declare));
    TABLE.declare(
        "JSON",
        List.of(
            JsonArguments::declare,
            JsonReading::declare,
            JsonValue::declare,
            JsonElements::declare,
            JsonSearching::declare,
            JsonBuilding::declare,
            JsonEditing::declare));
    TABLE.declare("Comparing dates", List.of(DateComparison::declare));
    TABLE.declare("The connection", List.of(SessionFunctions::declare, LockFunctions::declare));
    TABLE.definitions().stream()
        .filter(each -> each.topic().equals(DATES) && !READING_ZERO_DATES.contains(each.name()))
        .forEach(Definition::needsCalendar);
  }

  /** The definition behind a resolved call. */
  public static Definition definition(String name) {
    return TABLE.find(name);
  }

  /** All that a statement can call, aggregates and window functions too, in upper case. */
  public static List<String> names() {
    return Stream.of(
            definitions().stream()
                .flatMap(function -> Stream.ofNullable(function.about()))
                .flatMap(about -> about.names().stream()),
            Stream.of(SessionFunction.values()).map(SessionFunction::name),
            Stream.of(AggregateFunction.values()).map(AggregateFunction::syntax),
            Stream.of(WindowFunction.values()).map(WindowFunction::syntax))
        .flatMap(syntaxes -> syntaxes)
        .map(syntax -> syntax.split("\\(", 2)[0].toUpperCase(Locale.ROOT))
        .distinct()
        .sorted()
        .toList();
  }

  static List<Definition> definitions() {
    return TABLE.definitions();
  }

  @Override
  public Expression resolve(String name, List<Expression> arguments) {
    MissingFunctions.refuse(name);
    return TABLE.resolve(
        name,
        ON_BYTES.contains(name) ? arguments.stream().map(Coercions::ownBytes).toList() : arguments);
  }
}
