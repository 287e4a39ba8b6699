package io.teraleaf.sql.optimizer;

/**
 * How many values some expressions have together.
 *
 * @param possible those that the rows were drawn from, before conditions on other columns
 * @param present those that are left
 */
record Spread(double possible, double present) {
  static final Spread ONE = new Spread(1, 1);

  static Spread of(double values) {
    return new Spread(Math.max(1, values), Math.max(1, values));
  }

  Spread times(Spread other) {
    return new Spread(possible * other.possible, present * other.present);
  }

  Spread atMost(double values) {
    return new Spread(Math.min(possible, values), Math.min(present, values));
  }

  /** After rows have been dropped at random, which leaves each value that keeps one of its rows. */
  Spread thinned(double rowsBefore, double rowsAfter) {
    double values = Math.min(present, rowsBefore);
    if (rowsAfter < rowsBefore) {
      values *= 1 - Math.pow(1 - rowsAfter / rowsBefore, rowsBefore / values);
    }
    return new Spread(possible, Math.max(1, values));
  }
}
