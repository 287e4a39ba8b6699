package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Between;
import io.teraleaf.sql.ast.ExpressionNode.Choice;
import io.teraleaf.sql.ast.ExpressionNode.Collate;
import io.teraleaf.sql.ast.ExpressionNode.Compare;
import io.teraleaf.sql.ast.ExpressionNode.Conjunction;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.Conversion;
import io.teraleaf.sql.ast.ExpressionNode.DefaultWord;
import io.teraleaf.sql.ast.ExpressionNode.Disjunction;
import io.teraleaf.sql.ast.ExpressionNode.Exists;
import io.teraleaf.sql.ast.ExpressionNode.FunctionCall;
import io.teraleaf.sql.ast.ExpressionNode.InQuery;
import io.teraleaf.sql.ast.ExpressionNode.InValues;
import io.teraleaf.sql.ast.ExpressionNode.Negation;
import io.teraleaf.sql.ast.ExpressionNode.NullTest;
import io.teraleaf.sql.ast.ExpressionNode.Operation;
import io.teraleaf.sql.ast.ExpressionNode.ScalarQuery;
import io.teraleaf.sql.ast.ExpressionNode.TruthTest;
import io.teraleaf.sql.ast.ExpressionNode.VariableValue;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.TypeNode;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.JsonCoercions;
import io.teraleaf.sql.parser.SqlParser.AndContext;
import io.teraleaf.sql.parser.SqlParser.BinaryContext;
import io.teraleaf.sql.parser.SqlParser.CallContext;
import io.teraleaf.sql.parser.SqlParser.CastContext;
import io.teraleaf.sql.parser.SqlParser.ChoiceContext;
import io.teraleaf.sql.parser.SqlParser.CollateContext;
import io.teraleaf.sql.parser.SqlParser.ColumnContext;
import io.teraleaf.sql.parser.SqlParser.ComparisonContext;
import io.teraleaf.sql.parser.SqlParser.ComparisonOperatorContext;
import io.teraleaf.sql.parser.SqlParser.ConstantContext;
import io.teraleaf.sql.parser.SqlParser.DefaultWordContext;
import io.teraleaf.sql.parser.SqlParser.ExistsContext;
import io.teraleaf.sql.parser.SqlParser.ExpressionContext;
import io.teraleaf.sql.parser.SqlParser.FunctionContext;
import io.teraleaf.sql.parser.SqlParser.InsertedValueContext;
import io.teraleaf.sql.parser.SqlParser.IntervalContext;
import io.teraleaf.sql.parser.SqlParser.IsContext;
import io.teraleaf.sql.parser.SqlParser.NotContext;
import io.teraleaf.sql.parser.SqlParser.OperandContext;
import io.teraleaf.sql.parser.SqlParser.OrContext;
import io.teraleaf.sql.parser.SqlParser.ParenthesizedContext;
import io.teraleaf.sql.parser.SqlParser.PlaceholderContext;
import io.teraleaf.sql.parser.SqlParser.PredicateContext;
import io.teraleaf.sql.parser.SqlParser.QuantifiedContext;
import io.teraleaf.sql.parser.SqlParser.SubqueryContext;
import io.teraleaf.sql.parser.SqlParser.TestContext;
import io.teraleaf.sql.parser.SqlParser.UnaryContext;
import io.teraleaf.sql.parser.SqlParser.VariableValueContext;
import io.teraleaf.sql.parser.SqlParser.XorContext;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds expressions from the parse tree. */
final class ExpressionBuilder {
  private final Source source;
  private final Nesting nesting = new Nesting();
  private final QueryBuilder queries;
  private final CallBuilder calls;

  ExpressionBuilder(Source source) {
    this.source = source;
    queries = new QueryBuilder(source, nesting, this);
    calls = new CallBuilder(source, this);
  }

  QueryBuilder queries() {
    return queries;
  }

  List<ExpressionNode> expressions(List<ExpressionContext> contexts) {
    List<ExpressionNode> nodes = new ArrayList<>(contexts.size());
    for (ExpressionContext context : contexts) {
      nodes.add(expression(context));
    }
    return List.copyOf(nodes);
  }

  @Nullable ExpressionNode optional(@Nullable ExpressionContext context) {
    return context == null ? null : expression(context);
  }

  ExpressionNode expression(ExpressionContext context) {
    return context instanceof PredicateContext predicate && predicate.test() == null
        ? operand(predicate.operand())
        : nesting.inExpression(() -> condition(context));
  }

  private ExpressionNode condition(ExpressionContext context) {
    return switch (context) {
      case PredicateContext predicate -> tested(predicate.operand(), predicate.test());
      case IsContext is -> negatedIf(is.not != null, is(is));
      case QuantifiedContext quantified -> quantified(quantified);
      case ComparisonContext comparison ->
          new Compare(
              operator(comparison.comparisonOperator()),
              expression(comparison.expression()),
              tested(comparison.operand(), comparison.test()));
      case NotContext not -> new Negation(expression(not.expression()));
      case XorContext xor -> new Operation("xor", expressions(xor.expression()));
      case AndContext _ -> new Conjunction(chain(context));
      case OrContext _ -> new Disjunction(chain(context));
      default -> throw new AssertionError(context.getClass());
    };
  }

  /** The terms of a run of ANDs or of ORs, whose parse tree is as deep as the run is long. */
  private List<ExpressionNode> chain(ExpressionContext last) {
    List<ExpressionContext> terms = new ArrayList<>();
    ExpressionContext rest = last;
    while (last.getClass().isInstance(rest)) {
      terms.add(rest.getRuleContext(ExpressionContext.class, 1));
      rest = rest.getRuleContext(ExpressionContext.class, 0);
    }
    terms.add(rest);
    return expressions(terms.reversed());
  }

  private ExpressionNode is(IsContext context) {
    ExpressionNode operand = expression(context.expression());
    return switch (Source.upperCase(context.value)) {
      case "TRUE" -> new TruthTest(operand, true);
      case "FALSE" -> new TruthTest(operand, false);
      default -> new NullTest(operand);
    };
  }

  private ExpressionNode quantified(QuantifiedContext context) {
    boolean all = Source.upperCase(context.quantifier).equals("ALL");
    ComparisonOperator operator = operator(context.comparisonOperator());
    if (operator == ComparisonOperator.NULL_SAFE_EQUAL) {
      throw source.errorAt(context.comparisonOperator().getStart());
    }
    ExpressionNode operand = expression(context.expression());
    QueryExpression query = queries.query(context.queryExpression());
    return operator == (all ? ComparisonOperator.NOT_EQUAL : ComparisonOperator.EQUAL)
        ? negatedIf(all, new InQuery(operand, query))
        : new ExpressionNode.Quantified(operator, all, operand, query);
  }

  private static ComparisonOperator operator(ComparisonOperatorContext context) {
    String symbol = context.getText();
    return Arrays.stream(ComparisonOperator.values())
        .filter(operator -> operator.symbol().equals(symbol))
        .findAny()
        .orElse(ComparisonOperator.NOT_EQUAL);
  }

  private ExpressionNode tested(OperandContext context, @Nullable TestContext test) {
    ExpressionNode operand = operand(context);
    if (test == null) {
      return operand;
    }
    List<ExpressionNode> all =
        Stream.concat(Stream.of(operand), test.operand().stream().map(this::operand)).toList();
    ExpressionNode result =
        switch (test.kind == null ? "IN" : Source.upperCase(test.kind)) {
          case "IN" -> in(operand, test);
          case "BETWEEN" -> new Between(operand, all.get(1), all.get(2));
          case "MEMBER" ->
              new FunctionCall("member of", List.of(operand, expression(test.expression(0))));
          case "SOUNDS" ->
              new Compare(
                  ComparisonOperator.EQUAL,
                  new FunctionCall("soundex", all.subList(0, 1)),
                  new FunctionCall("soundex", all.subList(1, 2)));
          case "LIKE" -> like(all);
          default -> new FunctionCall("regexp_like", all);
        };
    return negatedIf(test.not != null, result);
  }

  /** Only as the whole of an expression that a key keeps. */
  private ExpressionNode elements(CastContext cast) {
    TypeNode type = TypeBuilder.castType(source, cast.dataType());
    if (!(cast.getParent().getParent() instanceof SqlParser.SingleExpressionContext)
        || type.name().matches("JSON|FLOAT|DOUBLE|YEAR|BINARY")) {
      throw misplacedArray();
    }
    ExpressionNode sample = new Conversion(ExpressionNode.Constant.fixed(Literals.NULL), type);
    return new FunctionCall(JsonCoercions.ELEMENTS, List.of(expression(cast.expression()), sample));
  }

  static SqlException misplacedArray() {
    return SqlException.notSupported(
        "CAST(... AS ... ARRAY) but in a key, to an integer, a decimal, text, a date or a time");
  }

  private ExpressionNode like(List<ExpressionNode> operands) {
    if (operands.size() > 2) {
      return new FunctionCall("like", operands);
    }
    ExpressionNode noEscape = ExpressionNode.Constant.fixed(Literals.of(""));
    return source.mode().hasBackslashEscapes()
        ? new Operation("like", operands)
        : new Operation("like", List.of(operands.getFirst(), operands.getLast(), noEscape));
  }

  private ExpressionNode in(ExpressionNode operand, TestContext test) {
    if (test.openQuery() != null) {
      return new InQuery(operand, queries.query(test.openQuery()));
    }
    if (test.queryTail() != null) {
      return new InQuery(operand, continued(test.expression(0), test.queryTail()));
    }
    List<ExpressionNode> candidates = expressions(test.expression());
    return candidates.size() == 1
            && candidates.getFirst() instanceof ScalarQuery(QueryExpression query)
        ? new InQuery(operand, query)
        : new InValues(operand, candidates);
  }

  /** A query that opens with a parenthesis, whose first part was read as a scalar subquery. */
  private QueryExpression continued(ExpressionContext first, SqlParser.QueryTailContext tail) {
    if (expression(first) instanceof ScalarQuery(QueryExpression query)) {
      return queries.continued(query, tail);
    }
    throw source.errorAt(tail.getStart());
  }

  private ExpressionNode row(ExpressionContext first, SqlParser.RowTailContext rest) {
    return new ExpressionNode.RowValue(
        expressions(Stream.concat(Stream.of(first), rest.expression().stream()).toList()));
  }

  private static ExpressionNode negatedIf(boolean negated, ExpressionNode operand) {
    return negated ? new Negation(operand) : operand;
  }

  ExpressionNode operand(OperandContext context) {
    // Parentheses add no level to the syntax tree.
    OperandContext inner = withoutParentheses(context);
    return inner instanceof ParenthesizedContext parenthesized && onlyGroups(parenthesized)
        ? expression(parenthesized.expression())
        : nesting.inExpression(() -> term(inner));
  }

  static OperandContext withoutParentheses(OperandContext context) {
    OperandContext inner = context;
    while (inner instanceof ParenthesizedContext parenthesized
        && onlyGroups(parenthesized)
        && parenthesized.expression() instanceof PredicateContext predicate
        && predicate.test() == null) {
      inner = predicate.operand();
    }
    return inner;
  }

  private static boolean onlyGroups(ParenthesizedContext parentheses) {
    return parentheses.rowTail() == null && parentheses.queryTail() == null;
  }

  private ExpressionNode term(OperandContext context) {
    return switch (context) {
      case ConstantContext constant -> LiteralBuilder.operand(constant.literal(), source.mode());
      case SqlParser.EscapeContext escape ->
          OdbcEscapes.temporal(escape).orElseGet(() -> expression(escape.expression()));
      case PlaceholderContext mark ->
          new ExpressionNode.Placeholder(
              source.arguments().indexAt(mark.getStart().getStartIndex()));
      case FunctionContext function -> call(function.call());
      case ColumnContext column when column.arrow != null -> CallBuilder.extraction(source, column);
      case ColumnContext column -> source.columnOrLocal(column.columnName());
      case SqlParser.VariableAssignmentContext assignment -> assignment(assignment);
      case VariableValueContext variable -> new VariableValue(Source.variable(variable.variable()));
      case SubqueryContext subquery -> new ScalarQuery(queries.query(subquery.openQuery()));
      case ParenthesizedContext list ->
          list.rowTail() == null
              ? new ScalarQuery(continued(list.expression(), list.queryTail()))
              : row(list.expression(), list.rowTail());
      case SqlParser.RowValueContext row -> row(row.expression(), row.rowTail());
      case ExistsContext exists -> new Exists(queries.query(exists.queryExpression()));
      case ChoiceContext choice ->
          new Choice(
              optional(choice.subject),
              expressions(choice.conditions),
              expressions(choice.results),
              choice.otherwise == null
                  ? Constant.fixed(Literals.NULL)
                  : expression(choice.otherwise));
      case CastContext cast when cast.array != null -> elements(cast);
      case CastContext cast ->
          new Conversion(
              expression(cast.expression()),
              cast.dataType() == null
                  ? TypeNode.string(Source.name(cast.characterSetName()))
                  : TypeBuilder.castType(source, cast.dataType()));
      case SqlParser.PostfixCastContext cast ->
          new ExpressionNode.PostfixCast(
              operand(cast.operand()), TypeBuilder.postfixType(source, cast.postfixType()));
      case InsertedValueContext value ->
          new ExpressionNode.InsertedValue(Source.column(value.columnName()));
      case DefaultWordContext word ->
          word.columnName() == null
              ? new DefaultWord()
              : new ExpressionNode.DefaultOf(Source.column(word.columnName()));
      case CollateContext collate ->
          new Collate(
              operand(collate.operand()),
              CharacterSets.collation(Source.name(collate.characterSetName())));
      case UnaryContext unary -> unary(unary);
      case BinaryContext binary -> binary(binary);
      case IntervalContext _ -> throw source.errorAt(context.getStart());
      default -> throw new AssertionError(context.getClass());
    };
  }

  private ExpressionNode assignment(SqlParser.VariableAssignmentContext assignment) {
    ExpressionNode value = expression(assignment.expression());
    Literal name = Literals.of(Source.userVariable(assignment.getStart()).name());
    return AssigningQueries.isStart(assignment)
        ? value
        : new ExpressionNode.Operation(
            Variable.ASSIGN, List.of(ExpressionNode.Constant.fixed(name), value));
  }

  ExpressionNode call(CallContext context) {
    return calls.call(context);
  }

  private ExpressionNode unary(UnaryContext context) {
    ExpressionNode operand = operand(context.operand());
    return switch (context.operator.getText()) {
      case "+" -> operand;
      case "-" -> LiteralBuilder.negated(operand);
      case "~" -> new Operation("~", List.of(operand));
      case "!" -> new Negation(operand);
      default -> new Conversion(operand, TypeNode.string("binary"));
    };
  }

  private ExpressionNode binary(BinaryContext context) {
    String name = context.operator.getText().toLowerCase(Locale.ROOT);
    if (name.equals("||")) {
      return new FunctionCall("concat", List.of(operand(context.left), operand(context.right)));
    }
    boolean adds = name.equals("+");
    if (context.right instanceof IntervalContext interval && (adds || name.equals("-"))) {
      return calls.shifted(operand(context.left), adds, interval);
    }
    if (context.left instanceof IntervalContext interval && adds) {
      return calls.shifted(operand(context.right), true, interval);
    }
    return new Operation(
        name.equals("mod") ? "%" : name, List.of(operand(context.left), operand(context.right)));
  }
}
