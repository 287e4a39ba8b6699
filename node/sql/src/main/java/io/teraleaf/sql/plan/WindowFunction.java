package io.teraleaf.sql.plan;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The functions that exist only over a window. */
public enum WindowFunction implements WindowCall.Function {
  ROW_NUMBER(0, 0, "", "The row's number in its partition, from 1."),
  RANK(0, 0, "", "The number of the row's first peer, so that ties leave gaps."),
  DENSE_RANK(0, 0, "", "The row's rank, without gaps."),
  PERCENT_RANK(
      0, 0, "", "The share of the partition's other rows that come before the row's peers."),
  CUME_DIST(0, 0, "", "The share of the partition's rows up to the row's last peer."),
  NTILE(1, 1, "n", "The row's bucket, from 1, when its partition is cut into n nearly equal ones."),
  LAG(1, 3, "x[, n[, default]]", "The value n rows earlier in the partition; n is 1 unless given."),
  LEAD(1, 3, "x[, n[, default]]", "The value n rows later in the partition; n is 1 unless given."),
  FIRST_VALUE(1, 1, "x", "The value in the frame's first row."),
  LAST_VALUE(1, 1, "x", "The value in the frame's last row."),
  NTH_VALUE(2, 2, "x, n", "The value in the frame's nth row.");

  private final int minArguments;
  private final int maxArguments;
  private final String parameters;
  private final String summary;

  WindowFunction(int minArguments, int maxArguments, String parameters, String summary) {
    this.minArguments = minArguments;
    this.maxArguments = maxArguments;
    this.parameters = parameters;
    this.summary = summary;
  }

  /** The function of this name, in any case. */
  public static Optional<WindowFunction> named(String name) {
    return Arrays.stream(values()).filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  public boolean takes(int arguments) {
    return arguments >= minArguments && arguments <= maxArguments;
  }

  /** Whether it gives the value that its first argument has in some row. */
  public boolean picksValue() {
    return maxArguments > 0 && this != NTILE;
  }

  public boolean usesFrame() {
    return this == FIRST_VALUE || this == LAST_VALUE || this == NTH_VALUE;
  }

  /** For a count of rows or buckets that is not a constant whole number in its range. */
  public SqlException badArguments() {
    return new SqlException(
        ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to " + name().toLowerCase(Locale.ROOT));
  }

  public String syntax() {
    return name() + "(" + parameters + ") OVER window";
  }

  public String summary() {
    return summary;
  }
}
