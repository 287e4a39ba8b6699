package io.teraleaf.execution.window;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Frame;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import io.teraleaf.sql.plan.WindowFunction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Chooses the code for each call of a window, and the columns that its pages need. */
final class Calculations {
  /** More rows than any partition has, and few enough to add to a position. */
  private static final BigInteger MAX_ROWS = BigInteger.ONE.shiftLeft(61);

  private record RangeBound(List<Expression> operands, Frame.Bound bound, boolean isEnd) {}

  private final WindowRun run;
  private final Pages pages;
  private final List<Expression> columns;
  private final Map<RangeBound, Edge> rangeEdges = new HashMap<>();

  Calculations(WindowRun run, Pages pages) {
    this.run = run;
    this.pages = pages;
    columns = new ArrayList<>(Plans.columnsOf(run.plan().input()));
  }

  /** The input's columns, and then what else the calls so far read. */
  List<Expression> columns() {
    return List.copyOf(columns);
  }

  /** The most cursors that a call has. */
  static int cursorsOf(WindowCall call) {
    Frame frame = call.frame();
    int forValues = call.function() instanceof WindowFunction own ? (own.picksValue() ? 1 : 0) : 2;
    boolean searches = frame.range() && (frame.start().hasOffset() || frame.end().hasOffset());
    return forValues + (searches ? 4 : 0);
  }

  /** Whether it needs neither another row nor the size of the partition. */
  static boolean streams(WindowCall call) {
    return call.function() == WindowFunction.ROW_NUMBER
        || call.function() == WindowFunction.RANK
        || call.function() == WindowFunction.DENSE_RANK;
  }

  Calculation of(WindowCall call) {
    Edge start = edge(call.frame(), call.frame().start(), call.startOperands(), false);
    Edge end = edge(call.frame(), call.frame().end(), call.endOperands(), true);
    return switch (call.function()) {
      case AggregateCall.Kind kind -> aggregate(kind, call, start, end);
      case WindowFunction function -> ofFunction(function, call, start, end);
    };
  }

  private Calculation ofFunction(WindowFunction function, WindowCall call, Edge start, Edge end) {
    return switch (function) {
      case ROW_NUMBER -> Rankings::rowNumber;
      case RANK -> Rankings::rank;
      case DENSE_RANK -> Rankings.denseRank();
      case PERCENT_RANK -> Rankings::percentRank;
      case CUME_DIST -> Rankings::cumulativeDistribution;
      case NTILE -> Rankings.tiles(count(function, call, 0, 1));
      case LAG -> picked(call, PickedValues.atDistance(-count(function, call, 1, 0)));
      case LEAD -> picked(call, PickedValues.atDistance(count(function, call, 1, 0)));
      case FIRST_VALUE -> picked(call, PickedValues.inFrame(start, end, 0));
      case LAST_VALUE -> picked(call, PickedValues.inFrame(start, end, -1));
      case NTH_VALUE ->
          picked(call, PickedValues.inFrame(start, end, count(function, call, 1, 1) - 1));
    };
  }

  private Calculation aggregate(AggregateCall.Kind kind, WindowCall call, Edge start, Edge end) {
    List<Integer> read = call.ownArguments().stream().map(this::columnOf).toList();
    if (read.isEmpty()) {
      return Rankings.frameSize(start, end);
    }
    Optional<Fold> fold = Fold.of(kind, call.type());
    if (fold.isPresent()) {
      return new SlidingAggregate(
          fold.get(), call.type().layout(), pages, read.getFirst(), start, end);
    }
    AggregateCall grouped =
        new AggregateCall(kind, call.ownArguments(), false, call.type(), call.options());
    return new GroupedFrames(grouped, read, pages, start, end, run);
  }

  private Calculation picked(WindowCall call, Function<Extents, long[]> choice) {
    List<Expression> arguments = call.ownArguments();
    return new PickedValues(
        new Cursor(pages, columnOf(arguments.getFirst())),
        call.type().layout(),
        arguments.size() == 3 ? columnOf(arguments.getLast()) : PickedValues.NO_DEFAULT,
        choice);
  }

  private int columnOf(Expression value) {
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return columns.indexOf(value);
  }

  private Edge edge(Frame frame, Frame.Bound bound, List<Expression> operands, boolean isEnd) {
    int pastRow = isEnd ? 1 : 0;
    return switch (bound) {
      case UNBOUNDED_PRECEDING -> Extents::partitionStarts;
      case UNBOUNDED_FOLLOWING -> Extents::partitionEnds;
      case CURRENT_ROW ->
          !frame.range()
              ? Edge.atDistance(pastRow)
              : isEnd ? Extents::peerEnds : Extents::peerStarts;
      case PRECEDING, FOLLOWING -> {
        if (frame.range()) {
          yield rangeEdges.computeIfAbsent(new RangeBound(operands, bound, isEnd), this::rangeEdge);
        }
        long rows = wholeNumber(operands.getFirst()).orElseThrow(Calculations::badOffset);
        yield Edge.atDistance(pastRow + (bound == Frame.Bound.PRECEDING ? -rows : rows));
      }
    };
  }

  private Edge rangeEdge(RangeBound range) {
    // The text of a number and that of an interval such as '-1:30' show their sign alike.
    if (text(range.operands.getFirst())
        .filter(offset -> !offset.matches("(?s)\\D*-.*"))
        .isEmpty()) {
      throw badOffset();
    }
    return new RangeEdge(
        pages,
        columnOf(range.operands.get(1)),
        columnOf(range.operands.get(2)),
        range.isEnd,
        range.bound == Frame.Bound.FOLLOWING,
        run.plan().order().getFirst().descending());
  }

  private static SqlException badOffset() {
    return new SqlException(ErrorCode.BAD_FRAME, "A window's " + Frame.BAD_OFFSET);
  }

  private long count(WindowFunction function, WindowCall call, int argument, long least) {
    return wholeNumber(call.arguments().get(argument))
        .filter(count -> count >= least)
        .orElseThrow(function::badArguments);
  }

  /** By its text, since some drivers send every number as a DOUBLE or a string. */
  private Optional<Long> wholeNumber(Expression constant) {
    return text(constant)
        .filter(digits -> digits.matches("\\d{1,20}"))
        .map(digits -> new BigInteger(digits).min(MAX_ROWS).longValue());
  }

  private Optional<String> text(Expression constant) {
    Value value = run.context().constant(constant);
    return value.isNull() ? Optional.empty() : Optional.of(ValueText.of(constant.type(), value));
  }
}
