package io.teraleaf.cluster.aggregator;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** Infers a table's distinct values from how often values repeat in a sample of its rows. */
final class ValueCounts {
  private ValueCounts() {}

  static ValueStatistics of(Batch sample, List<SqlType> types, double tableRows) {
    long[] all = RowHashes.of(sample, types);
    long[] hashes =
        IntStream.range(0, sample.size())
            .filter(row -> sample.columns().stream().noneMatch(column -> column.isNull(row)))
            .mapToLong(row -> all[row])
            .sorted()
            .toArray();
    int seen = 0;
    int seenOnce = 0;
    int mostRepeats = 0;
    int fewestRepeats = hashes.length;
    for (int start = 0, end = 1; start < hashes.length; start = end++) {
      while (end < hashes.length && hashes[end] == hashes[start]) {
        end++;
      }
      seen++;
      seenOnce += end - start == 1 ? 1 : 0;
      mostRepeats = Math.max(mostRepeats, end - start);
      fewestRepeats = Math.min(fewestRepeats, end - start);
    }
    if (seen == 0) {
      return new ValueStatistics(0, 1, false);
    }
    // The first-order jackknife of Haas and Stokes.
    double unseenRows = 1 - sample.size() / tableRows;
    double distinct = seen / (1 - unseenRows * seenOnce / hashes.length);
    double usualRepeats = (double) hashes.length / seen;
    double byChance = 5 * Math.sqrt(usualRepeats);
    return new ValueStatistics(
        distinct,
        1 - (double) hashes.length / sample.size(),
        mostRepeats > 2 * usualRepeats + byChance || fewestRepeats < usualRepeats / 2 - byChance);
  }
}
