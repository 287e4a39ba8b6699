package io.teraleaf.sql.plan;

/**
 * The rows of its partition that a function sees for one row.
 *
 * <p>A bound with an offset has operands. The first is the offset, a constant. In a RANGE, the
 * second is the key of the order and the third is that key moved by the offset. These two have one
 * representation, and the third is NULL where it would leave its type.
 *
 * @param range whether it counts in values of the order's key, and not in rows
 */
public record Frame(boolean range, Bound start, Bound end) {
  public static final Frame WHOLE =
      new Frame(false, Bound.UNBOUNDED_PRECEDING, Bound.UNBOUNDED_FOLLOWING);

  /** The frame of an ordered window that names none. */
  public static final Frame UP_TO_PEERS =
      new Frame(true, Bound.UNBOUNDED_PRECEDING, Bound.CURRENT_ROW);

  public static final String BAD_OFFSET =
      "frame start or end is negative, NULL or of non-integral type";

  /** In the order of the rows. */
  public enum Bound {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING;

    public boolean hasOffset() {
      return this == PRECEDING || this == FOLLOWING;
    }
  }

  int operandCount(Bound bound) {
    return !bound.hasOffset() ? 0 : range ? 3 : 1;
  }
}
