package io.teraleaf.e2e.bench.tpch;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows. Those that tie in its order may come either way round. */
final class Answer {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private final List<List<String>> rows;
  private final List<Integer> orderColumns;

  /** Does no work, since it is made within the timed run. */
  Answer(List<List<String>> rows, List<Integer> orderColumns) {
    this.rows = rows;
    this.orderColumns = orderColumns;
  }

  /**
   * Describes the first difference from DuckDB's answer. DuckDB divides and averages in floating
   * point, so a number of its own that has more places is rounded to Teraleaf's.
   */
  Optional<String> differenceFrom(Answer duckDb) {
    List<List<String>> ours = withTiesSorted();
    List<List<String>> theirs = duckDb.withTiesSorted();
    for (int row = 0; row < Math.min(ours.size(), theirs.size()); row++) {
      List<String> one = ours.get(row);
      List<String> other = theirs.get(row);
      if (one.size() != other.size()
          || !IntStream.range(0, one.size())
              .allMatch(cell -> agree(one.get(cell), other.get(cell)))) {
        return Optional.of("row %d is %s, but DuckDB's is %s".formatted(row + 1, one, other));
      }
    }
    return ours.size() == theirs.size()
        ? Optional.empty()
        : Optional.of("%d rows, but DuckDB gives %d".formatted(ours.size(), theirs.size()));
  }

  private static boolean agree(String ours, String theirs) {
    if (!NUMBER.matcher(ours).matches() || !NUMBER.matcher(theirs).matches()) {
      return ours.equals(theirs);
    }
    BigDecimal exact = new BigDecimal(ours);
    return exact.compareTo(new BigDecimal(theirs).setScale(exact.scale(), RoundingMode.HALF_UP))
        == 0;
  }

  private List<List<String>> withTiesSorted() {
    List<List<String>> sorted = new ArrayList<>(rows);
    int from = 0;
    for (int row = 1; row <= sorted.size(); row++) {
      if (row == sorted.size() || !orderKey(sorted.get(row)).equals(orderKey(sorted.get(from)))) {
        sorted.subList(from, row).sort(Comparator.comparing(List::toString));
        from = row;
      }
    }
    return sorted;
  }

  private List<String> orderKey(List<String> row) {
    return orderColumns.stream().map(row::get).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Answer answer && withTiesSorted().equals(answer.withTiesSorted());
  }

  @Override
  public int hashCode() {
    return rows.size();
  }

  @Override
  public String toString() {
    return rows.size() + " rows, starting " + rows.subList(0, Math.min(3, rows.size()));
  }
}
