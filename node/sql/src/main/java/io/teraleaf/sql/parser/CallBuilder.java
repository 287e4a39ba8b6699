package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.Conversion;
import io.teraleaf.sql.ast.ExpressionNode.FunctionCall;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.parser.SqlParser.BareCallContext;
import io.teraleaf.sql.parser.SqlParser.CallContext;
import io.teraleaf.sql.parser.SqlParser.ExpressionContext;
import io.teraleaf.sql.parser.SqlParser.IntervalContext;
import io.teraleaf.sql.parser.SqlParser.NamedCallContext;
import io.teraleaf.sql.parser.SqlParser.PositionContext;
import io.teraleaf.sql.parser.SqlParser.PredicateContext;
import io.teraleaf.sql.parser.SqlParser.TrimContext;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** Builds calls from the parse tree, turning special syntax into plain arguments. */
final class CallBuilder {
  private static final Set<String> UNITS =
      Set.of(
          "MICROSECOND",
          "SECOND",
          "MINUTE",
          "HOUR",
          "DAY",
          "WEEK",
          "MONTH",
          "QUARTER",
          "YEAR",
          "SECOND_MICROSECOND",
          "MINUTE_MICROSECOND",
          "MINUTE_SECOND",
          "HOUR_MICROSECOND",
          "HOUR_SECOND",
          "HOUR_MINUTE",
          "DAY_MICROSECOND",
          "DAY_SECOND",
          "DAY_MINUTE",
          "DAY_HOUR",
          "YEAR_MONTH");

  private final Source source;
  private final ExpressionBuilder expressions;

  CallBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  ExpressionNode call(CallContext context) {
    return switch (context) {
      case TrimContext trim -> trim(trim);
      case PositionContext position ->
          new FunctionCall(
              "locate",
              List.of(
                  expressions.operand(position.operand()),
                  expressions.expression(position.expression())));
      case BareCallContext bare ->
          new FunctionCall(
              bare.getStart().getText().toLowerCase(Locale.ROOT),
              bare.expression() == null
                  ? List.of()
                  : List.of(expressions.expression(bare.expression())));
      case SqlParser.JsonValueContext value -> jsonValue(value);
      case SqlParser.IntervalOfContext bounds ->
          new FunctionCall("interval", expressions.expressions(bounds.expression()));
      case SqlParser.QualifiedCallContext call ->
          new FunctionCall(
              Source.name(call.database) + "." + Source.name(call.name),
              expressions.expressions(call.expression()));
      case NamedCallContext named ->
          new WindowBuilder(source, expressions).over(named(named), named);
      default -> throw new AssertionError(context.getClass());
    };
  }

  ExpressionNode shifted(ExpressionNode value, boolean adds, IntervalContext interval) {
    return new FunctionCall(
        adds ? "date_add" : "date_sub",
        List.of(
            value, expressions.expression(interval.expression()), unit(interval.unit.getStart())));
  }

  /** The type that it is to return travels as a NULL of that type. */
  private ExpressionNode jsonValue(SqlParser.JsonValueContext context) {
    List<ExpressionNode> arguments = new ArrayList<>(expressions.expressions(context.expression()));
    if (context.dataType() != null) {
      arguments.add(
          new Conversion(
              Constant.fixed(Literals.NULL), TypeBuilder.castType(source, context.dataType())));
    }
    return new FunctionCall("json_value", arguments);
  }

  /** {@code column->path} or {@code column->>path}. */
  static ExpressionNode extraction(Source source, SqlParser.ColumnContext context) {
    ExpressionNode path = Constant.fixed(Literals.of(SqlText.unquote(context.path.getText())));
    ExpressionNode value =
        new FunctionCall("json_extract", List.of(source.columnOrLocal(context.columnName()), path));
    return context.arrow.getText().equals("->")
        ? value
        : new FunctionCall("json_unquote", List.of(value));
  }

  private ExpressionNode trim(TrimContext context) {
    String side = context.side == null ? "both" : context.side.getText().toLowerCase(Locale.ROOT);
    return new FunctionCall(
        side.equals("both") ? "trim" : "$trim_" + side,
        expressions.expressions(context.expression().reversed()));
  }

  private ExpressionNode named(NamedCallContext context) {
    String name = Source.name(context.functionName()).toLowerCase(Locale.ROOT);
    checkSpecialSyntax(name, context);
    AggregateBuilder aggregates = new AggregateBuilder(source, expressions);
    aggregates.checkClauses(name, context);
    Optional<AggregateFunction> aggregate = AggregateFunction.named(name);
    if (aggregate.isPresent()) {
      return aggregates.aggregation(aggregate.get(), context);
    }
    List<ExpressionContext> arguments = context.expression();
    return switch (name) {
      case "date_add", "adddate", "date_sub", "subdate" -> dateArithmetic(name, context);
      case "extract", "timestampdiff", "timestampadd" -> withUnitFirst(name, context);
      case "time_bucket" -> new FunctionCall(name, withFirst(arguments, this::bucketWidth));
      case "get_format" -> new FunctionCall(name, withFirst(arguments, this::kindOfTime));
      case "substr", "mid" -> new FunctionCall("substring", expressions.expressions(arguments));
      default -> {
        ExpressionNode call = new FunctionCall(name, expressions.expressions(arguments));
        yield context.characterSetName() == null
            ? call
            : new Conversion(call, TypeNode.string(Source.name(context.characterSetName())));
      }
    };
  }

  private void checkSpecialSyntax(String name, NamedCallContext context) {
    if (name.equals("cube")) {
      throw SqlException.notSupported("CUBE");
    }
    if (name.equals("rollup")) {
      throw SqlException.notSupported("ROLLUP other than as the whole of GROUP BY");
    }
    // The catalog's own helpers trust their arguments.
    if (name.startsWith("$") || !name.matches("[\\w$\\P{ASCII}]+") || name.equals("negate")) {
      throw new SqlException(ErrorCode.UNKNOWN_FUNCTION, "FUNCTION " + name + " does not exist");
    }

    if (context.from != null && !name.matches("substring|substr|mid|extract")) {
      throw source.errorAt(context.from);
    }
    if (context.characterSetName() != null && !name.equals("char")) {
      throw source.errorAt(context.characterSetName().getStart());
    }
  }

  private ExpressionNode dateArithmetic(String name, NamedCallContext context) {
    List<ExpressionContext> arguments = context.expression();
    if (arguments.size() != 2) {
      throw source.errorAt(context.getStop());
    }
    boolean adds = name.contains("add");
    ExpressionNode value = expressions.expression(arguments.getFirst());
    if (arguments.getLast() instanceof PredicateContext amount
        && amount.test() == null
        && amount.operand() instanceof IntervalContext interval) {
      return shifted(value, adds, interval);
    }
    if (name.startsWith("date_")) {
      throw source.errorAt(arguments.getLast().getStart());
    }
    return new FunctionCall(
        adds ? "date_add" : "date_sub",
        List.of(
            value,
            expressions.expression(arguments.getLast()),
            Constant.fixed(Literals.of("DAY"))));
  }

  private ExpressionNode withUnitFirst(String name, NamedCallContext context) {
    List<ExpressionContext> arguments = context.expression();
    boolean extracts = name.equals("extract");
    if (arguments.size() != (extracts ? 2 : 3) || extracts != (context.from != null)) {
      throw source.errorAt(context.getStop());
    }
    Token unit = arguments.getFirst().getStart();
    if (unit.getTokenIndex() != arguments.getFirst().getStop().getTokenIndex()) {
      throw source.errorAt(unit);
    }
    List<ExpressionNode> rest = expressions.expressions(arguments.subList(1, arguments.size()));
    return new FunctionCall(name, Stream.concat(Stream.of(unit(unit)), rest.stream()).toList());
  }

  private List<ExpressionNode> withFirst(
      List<ExpressionContext> arguments, Function<ExpressionContext, ExpressionNode> first) {
    return Stream.concat(
            arguments.stream().limit(1).map(first),
            arguments.stream().skip(1).map(expressions::expression))
        .toList();
  }

  /** An INTERVAL becomes the text of its amount and unit. */
  private ExpressionNode bucketWidth(ExpressionContext width) {
    return width instanceof PredicateContext plain
            && plain.test() == null
            && plain.operand() instanceof IntervalContext interval
        ? new FunctionCall(
            "concat",
            List.of(expressions.expression(interval.expression()), unit(interval.unit.getStart())))
        : expressions.expression(width);
  }

  private ExpressionNode kindOfTime(ExpressionContext word) {
    String kind = word.getText().toUpperCase(Locale.ROOT);
    if (!kind.matches("DATE|TIME|DATETIME|TIMESTAMP")) {
      throw source.errorAt(word.getStart());
    }
    return Constant.fixed(Literals.of(kind));
  }

  ExpressionNode unit(Token word) {
    String unit = Source.upperCase(word).replaceFirst("^SQL_TSI_", "");
    if (!UNITS.contains(unit)) {
      throw source.errorAt(word);
    }
    return Constant.fixed(Literals.of(unit));
  }
}
