package io.teraleaf.sql.ast;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The aggregates, by the names that a query calls them. */
public enum AggregateFunction {
  COUNT("(* | [DISTINCT] x | DISTINCT x, ...)", "The number of rows in which no argument is NULL."),
  SUM("([DISTINCT] x)", "The sum, which for exact numbers is exact."),
  AVG("([DISTINCT] x)", "The mean; of exact numbers, with four more places than they have."),
  MIN("(x)", "The least value."),
  MAX("(x)", "The greatest value."),
  BIT_AND("(x)", "The bits that are set in every value."),
  BIT_OR("(x)", "The bits that are set in any value."),
  BIT_XOR("(x)", "The bits that are set in an odd number of values."),
  VAR_POP("(x)", "The variance of a population."),
  VARIANCE("(x)", "The same as VAR_POP."),
  VAR_SAMP("(x)", "The variance of a sample; NULL for a single value."),
  STDDEV_POP("(x)", "The standard deviation of a population."),
  STD("(x)", "The same as STDDEV_POP."),
  STDDEV("(x)", "The same as STDDEV_POP."),
  STDDEV_SAMP("(x)", "The standard deviation of a sample; NULL for a single value."),
  GROUP_CONCAT(
      "([DISTINCT] x, ... [ORDER BY keys] [SEPARATOR 's'])",
      "The values as one string, of at most group_concat_max_len bytes."),
  JSON_ARRAYAGG("(x)", "A JSON array of the values, in which NULL is null."),
  JSON_OBJECTAGG("(key, x)", "A JSON object of the pairs; of two with one key, the later is kept."),
  PERCENTILE_CONT(
      "(fraction) WITHIN GROUP (ORDER BY x)",
      "The number at this fraction of the order, interpolated between its two neighbours."),
  PERCENTILE_DISC(
      "(fraction) WITHIN GROUP (ORDER BY x)",
      "The first value that has at least this fraction of the values up to it."),
  MEDIAN("(x)", "PERCENTILE_CONT at one half."),
  APPROX_PERCENTILE(
      "(x, fraction[, tolerance])",
      "A value whose place in the order is off by about the tolerance at most, 0.01 unless given."),
  APPROX_COUNT_DISTINCT("(x, ...)", "An estimate of COUNT(DISTINCT ...), usually within 2%."),
  GROUPING("(key, ...)", "A bit for each key, set where ROLLUP has left that key out.");

  private static final Map<String, AggregateFunction> BY_NAME =
      Arrays.stream(values())
          .collect(Collectors.toUnmodifiableMap(AggregateFunction::lowerCaseName, each -> each));

  private final String parameters;
  private final String summary;

  AggregateFunction(String parameters, String summary) {
    this.parameters = parameters;
    this.summary = summary;
  }

  public static Optional<AggregateFunction> named(String lowerCaseName) {
    return Optional.ofNullable(BY_NAME.get(lowerCaseName));
  }

  public String lowerCaseName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String syntax() {
    return name() + parameters;
  }

  public String summary() {
    return summary;
  }
}
