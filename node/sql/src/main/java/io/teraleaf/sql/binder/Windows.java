package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.AggregateFunction;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.WindowNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.WindowCall;
import io.teraleaf.sql.plan.WindowFunction;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls over windows of one query. Each is bound to a mark that has all of the call's
 * expressions as arguments, so that grouping treats it like any function. {@link #place} then makes
 * the marks columns.
 */
final class Windows {
  private static final String MARK = "$window";

  private record Window(
      List<Expression> partition,
      List<Expression> order,
      List<Boolean> descending,
      FrameBinder.Bound frame) {}

  /**
   * What a mark's last argument is the number of. Its other arguments are those of the call, the
   * keys of the partition and the keys of the order, as they are by now.
   */
  private record Use(WindowCall call, Window window) {}

  private final BindingContext context;
  private final NamedWindows named;
  private final Function<String, ExpressionBinder> binderOfClause;
  private final IdentityHashMap<WindowNode, Window> bound = new IdentityHashMap<>();
  private final List<Use> uses = new ArrayList<>();
  private @Nullable Function<ExpressionNode.Over, SqlException> refusal;

  Windows(
      BindingContext context,
      List<WindowNode> named,
      Function<String, ExpressionBinder> binderOfClause) {
    this.context = context;
    this.named = new NamedWindows(named);
    this.binderOfClause = binderOfClause;
  }

  static SqlException misplaced(ExpressionNode.Over over) {
    String name =
        over.call() instanceof ExpressionNode.Aggregation aggregation
            ? aggregation.function().lowerCaseName()
            : ((ExpressionNode.FunctionCall) over.call()).name();
    return new SqlException(
        ErrorCode.MISPLACED_WINDOW_FUNCTION,
        "You cannot use the window function '" + name + "' in this context.");
  }

  static boolean isMark(Expression expression) {
    return expression instanceof Expression.Call call && call.function().equals(MARK);
  }

  static boolean occurIn(Expression expression) {
    return expression.descendants().anyMatch(Windows::isMark);
  }

  boolean areUsed() {
    return !uses.isEmpty();
  }

  boolean isNeverNull(Expression expression) {
    if (!isMark(expression)) {
      return false;
    }
    WindowCall.Function function = useOf(expression).call.function();
    return function instanceof WindowFunction own
        ? !own.picksValue()
        : function == AggregateCall.Kind.COUNT;
  }

  /** Finds the errors in the WINDOW clause, also in the entries that no call uses. */
  void checkNamed() {
    for (WindowNode window : named.all()) {
      var _ = window(window);
    }
  }

  /** Binds something that may neither call a function over a window nor name an item that does. */
  Expression forbiddenIn(Supplier<Expression> clause) {
    Expression expression = refusing(Windows::misplaced, clause);
    if (areUsed() && occurIn(expression)) {
      throw new SqlException(
          ErrorCode.MISPLACED_WINDOW_ALIAS,
          "You cannot use the alias of an expression containing a window function in this context.");
    }
    return expression;
  }

  /** Binds something that must not call a function over a window. */
  <T> T refusing(Function<ExpressionNode.Over, SqlException> error, Supplier<T> binding) {
    var before = refusal;
    refusal = error;
    try {
      return binding.get();
    } finally {
      refusal = before;
    }
  }

  Expression bind(ExpressionNode.Over over, Function<ExpressionNode, Expression> clauseBinder) {
    if (refusal != null) {
      throw refusal.apply(over);
    }
    Window window = window(over.window());
    Function<ExpressionNode, Expression> binder =
        node -> forbiddenIn(() -> clauseBinder.apply(node));
    if (over.call() instanceof ExpressionNode.Aggregation call) {
      if (call.function() == AggregateFunction.GROUP_CONCAT) {
        throw SqlException.notSupported("GROUP_CONCAT over a window");
      }
      return new Averages(context)
          .unmarked(
              new AggregateBinder(context, binder, each -> aggregate(each, window)).bind(call));
    }
    ExpressionNode.FunctionCall call = (ExpressionNode.FunctionCall) over.call();
    return function(
        WindowFunction.named(call.name()).orElseThrow(),
        call.arguments().stream().map(binder).toList(),
        window);
  }

  private Window window(WindowNode written) {
    WindowNode node = named.resolve(written);
    Window window = bound.get(node);
    if (window == null) {
      window =
          refusing(
              _ ->
                  new SqlException(
                      ErrorCode.NESTED_WINDOW_FUNCTION,
                      "You cannot nest a window function in the specification of window '%s'."
                          .formatted(node.name())),
              () -> bindWindow(node));
      bound.put(node, window);
    }
    return window;
  }

  private Window bindWindow(WindowNode node) {
    SelectList.checkWidth(node.partition().size() + node.order().size());
    List<Expression> partition =
        node.partition().stream().map(key -> key(node, key, "window partition by")).toList();
    List<Expression> order =
        node.order().stream().map(each -> key(node, each.key(), "window order by")).toList();
    return new Window(
        partition,
        order.stream().map(Coercions::sortKey).toList(),
        node.order().stream().map(QueryNode.Ordering::descending).toList(),
        new FrameBinder(context, binderOfClause.apply("window frame"), node, order).bind());
  }

  private Expression key(WindowNode window, ExpressionNode key, String clause) {
    if (SelectList.isPosition(key)) {
      throw window.error(
          ErrorCode.POSITION_IN_WINDOW,
          ": ORDER BY or PARTITION BY uses legacy position indication which is not supported, use"
              + " expression.");
    }
    return binderOfClause.apply(clause).bind(key);
  }

  private Expression aggregate(AggregateCall call, Window window) {
    if (call.distinct()) {
      throw SqlException.notSupported("DISTINCT in an aggregate over a window");
    }
    boolean slides =
        switch (call.kind()) {
          case APPROX_COUNT_DISTINCT, APPROX_PERCENTILE, PERCENTILE_CONT, PERCENTILE_DISC -> false;
          default -> true;
        };
    if (!slides && !window.frame.equals(FrameBinder.Bound.WHOLE)) {
      throw SqlException.notSupported(call.kind() + " over less than a whole partition");
    }
    return mark(call.kind(), call.arguments(), call.options(), call.type(), window);
  }

  private Expression function(WindowFunction function, List<Expression> given, Window window) {
    List<Expression> arguments = new ArrayList<>(given);
    if (given.size() == 1 && (function == WindowFunction.LAG || function == WindowFunction.LEAD)) {
      arguments.add(Literals.of(1));
    }
    int countAt = function == WindowFunction.NTILE ? 0 : 1;
    if (countAt < arguments.size() && !AggregateBinder.isSetting(arguments.get(countAt))) {
      throw function.badArguments();
    }
    SqlType type =
        switch (function) {
          case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> SqlType.BIGINT;
          case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
          default -> given.getFirst().type();
        };
    if (given.size() == 3) {
      type = Coercions.commonType(List.of(given.getFirst(), given.getLast()));
      arguments.set(0, Coercions.result(given.getFirst(), type));
      arguments.set(2, Coercions.result(given.getLast(), type));
    }
    return mark(function, arguments, AggregateCall.Options.NONE, type, window);
  }

  private Expression mark(
      WindowCall.Function function,
      List<Expression> own,
      AggregateCall.Options options,
      SqlType type,
      Window window) {
    FrameBinder.Bound frame =
        function instanceof WindowFunction plain && !plain.usesFrame()
            ? FrameBinder.Bound.WHOLE
            : window.frame;
    List<Expression> parts = new ArrayList<>(own);
    parts.addAll(frame.operands());
    Use use =
        new Use(new WindowCall(function, List.copyOf(parts), frame.frame(), options, type), window);
    if (!uses.contains(use)) {
      uses.add(use);
      SelectList.checkWidth(uses.size());
    }
    parts.addAll(window.partition);
    parts.addAll(window.order);
    parts.add(Literals.of(uses.indexOf(use)));
    return context.counted(new Expression.Call(MARK, List.copyOf(parts), type, true));
  }

  private Use useOf(Expression mark) {
    Expression.Literal number = (Expression.Literal) mark.children().getLast();
    return uses.get((int) ((Value.OfLong) number.value()).value());
  }

  /** The same output over a plan that has a column for each mark. It comes after HAVING. */
  Output place(Output output) {
    if (!areUsed()) {
      return output;
    }
    List<Expression> marks =
        Stream.concat(output.values().stream(), output.order().stream())
            .flatMap(Expression::descendants)
            .filter(Windows::isMark)
            .distinct()
            .toList();
    WindowStack stack = new WindowStack(output.plan());
    for (Expression mark : marks) {
      Use use = useOf(mark);
      List<Expression> parts = mark.children();
      int partitionAt = use.call.arguments().size();
      int orderAt = partitionAt + use.window.partition.size();
      stack.add(
          use.call.withArguments(parts.subList(0, partitionAt)),
          parts.subList(partitionAt, orderAt),
          parts.subList(orderAt, parts.size() - 1),
          use.window.descending);
    }
    WindowStack.Built built = stack.build();
    UnaryOperator<Expression> placed = expression -> replace(expression, marks, built.results());
    return new Output(
            built.plan(),
            output.values().stream().map(placed).toList(),
            output.order().stream().map(placed).toList())
        .having(List.of());
  }

  private static Expression replace(
      Expression expression, List<Expression> marks, List<Expression> columns) {
    return isMark(expression)
        ? columns.get(marks.indexOf(expression))
        : expression.mapChildren(child -> replace(child, marks, columns));
  }
}
