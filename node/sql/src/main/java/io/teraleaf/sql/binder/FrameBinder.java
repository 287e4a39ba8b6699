package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.WindowNode;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Frame;
import java.util.ArrayList;
import java.util.List;

/** Checks the frame of one window, and binds its offsets. */
final class FrameBinder {
  /** The operands are those of the start and then those of the end. */
  record Bound(Frame frame, List<Expression> operands) {
    static final Bound WHOLE = new Bound(Frame.WHOLE, List.of());
  }

  private final BindingContext context;
  private final ExpressionBinder binder;
  private final WindowNode window;
  private final List<Expression> order;

  /** {@code order} holds the window's bound keys. */
  FrameBinder(
      BindingContext context, ExpressionBinder binder, WindowNode window, List<Expression> order) {
    this.context = context;
    this.binder = binder;
    this.window = window;
    this.order = order;
  }

  Bound bind() {
    WindowNode.FrameNode written = window.frame();
    if (written == null) {
      return order.isEmpty() ? Bound.WHOLE : new Bound(Frame.UP_TO_PEERS, List.of());
    }
    Frame frame = new Frame(written.range(), written.start().kind(), written.end().kind());
    if (frame.start() == Frame.Bound.UNBOUNDED_FOLLOWING) {
      throw window.error(ErrorCode.BAD_FRAME_START, ": frame start cannot be UNBOUNDED FOLLOWING.");
    }
    if (frame.end() == Frame.Bound.UNBOUNDED_PRECEDING) {
      throw window.error(ErrorCode.BAD_FRAME_END, ": frame end cannot be UNBOUNDED PRECEDING.");
    }
    if (frame.start().compareTo(frame.end()) > 0) {
      throw window.error(ErrorCode.BAD_FRAME, ": " + Frame.BAD_OFFSET);
    }
    List<Expression> operands = new ArrayList<>(operands(written.start(), frame.range()));
    operands.addAll(operands(written.end(), frame.range()));
    boolean whole =
        (frame.start() == Frame.WHOLE.start() && frame.end() == Frame.WHOLE.end())
            || (frame.range() && order.isEmpty());
    return whole ? Bound.WHOLE : new Bound(frame, List.copyOf(operands));
  }

  /** An offset may be a parameter, so its value is checked by each run. */
  private List<Expression> operands(WindowNode.BoundNode bound, boolean range) {
    if (bound.offset() == null) {
      return List.of();
    }
    if (!range && bound.unit() != null) {
      throw window.error(
          ErrorCode.INTERVAL_IN_ROWS_FRAME, ": INTERVAL can only be used with RANGE frames.");
    }
    Expression offset = binder.bind(bound.offset());
    if (!AggregateBinder.isSetting(offset)) {
      throw window.error(ErrorCode.FRAME_BOUND_NOT_CONSTANT, " has a non-constant frame bound.");
    }
    if (!range) {
      return List.of(offset);
    }
    Expression key = rangeKey(bound.unit() != null);
    boolean adds =
        (bound.kind() == Frame.Bound.FOLLOWING) != window.order().getFirst().descending();
    Expression moved =
        bound.unit() == null
            ? context.call(adds ? "+" : "-", List.of(withRoom(key), withRoom(offset)))
            : context.call(
                adds ? "date_add" : "date_sub", List.of(key, offset, binder.bind(bound.unit())));
    SqlType common = Coercions.comparisonType(key.type(), moved.type());
    // A time that is moved by days has a date, so the key gets the same one.
    return List.of(offset, Coercions.widen(key, common), Coercions.widen(moved, common));
  }

  private Expression rangeKey(boolean byInterval) {
    Expression key = order.size() == 1 ? order.getFirst() : null;
    if (key == null
        || !key.isDeterministic()
        || !(key.type().isNumeric() || key.type().isTemporal())) {
      throw window.error(
          ErrorCode.BAD_RANGE_ORDER,
          " with RANGE N PRECEDING/FOLLOWING frame requires exactly one deterministic ORDER BY"
              + " expression, of numeric or temporal type");
    }
    if (key.type().isTemporal() && !byInterval) {
      throw window.error(
          ErrorCode.RANGE_NEEDS_INTERVAL,
          " with RANGE frame has ORDER BY expression of datetime type. Only INTERVAL bound value"
              + " allowed.");
    }
    if (key.type().isNumeric() && byInterval) {
      throw window.error(
          ErrorCode.RANGE_NEEDS_NUMBER,
          " with RANGE frame has ORDER BY expression of numeric type, INTERVAL bound value not"
              + " allowed.");
    }
    return key;
  }

  /** A sum of decimals has a digit more than they, where a sum of integers could overflow. */
  private static Expression withRoom(Expression number) {
    return number.type().isInteger()
        ? Coercions.cast(number, SqlType.decimal(CommonTypes.integerDigits(number), 0))
        : number;
  }
}
