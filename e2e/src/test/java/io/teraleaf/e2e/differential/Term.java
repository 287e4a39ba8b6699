package io.teraleaf.e2e.differential;

import java.util.List;

/**
 * An expression, with what a generator must know to build on it without overflow.
 *
 * @param digits a bound on an exact number's digits before the point
 * @param samples literals that are likely to be among its values
 */
record Term(String sql, Kind kind, int digits, int scale, boolean unsigned, List<String> samples) {
  static Term of(String sql, Kind kind, List<String> samples) {
    return new Term(sql, kind, 0, 0, false, samples);
  }

  static Term smallInteger(String sql, int digits) {
    return new Term(sql, Kind.INTEGER, digits, 0, false, List.of("0", "1", "2", "5", "12", "30"));
  }

  /** Another expression of the same type and range. */
  Term as(String otherSql) {
    return new Term(otherSql, kind, digits, scale, unsigned, samples);
  }

  Term withSamples(List<String> literals) {
    return new Term(sql, kind, digits, scale, unsigned, literals);
  }

  @Override
  public String toString() {
    return sql;
  }
}
