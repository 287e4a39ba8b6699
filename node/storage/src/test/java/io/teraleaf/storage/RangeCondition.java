package io.teraleaf.storage;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.RowCondition;
import io.teraleaf.storage.segment.Segment;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Stands in for a condition of SQL: column 1 is at least one number and below another. */
public record RangeCondition(long from, long to) implements RowCondition {
  public static RowCondition of(IndexCondition condition) {
    String[] bounds = condition.text().split(" ", -1);
    return new RangeCondition(Long.parseLong(bounds[0]), Long.parseLong(bounds[1]));
  }

  IndexCondition stored() {
    return new IndexCondition(
        from + " " + to, new Value.OfBytes(new byte[0]), "SYSTEM", DateOrder.NONE);
  }

  boolean holds(long value) {
    return from <= value && value < to;
  }

  @Override
  public List<Integer> columns() {
    return List.of(1);
  }

  @Override
  public Optional<Boolean> judge(Segment segment) {
    return Optional.empty();
  }

  @Override
  public BitSet test(Batch rows) {
    BitSet met = new BitSet();
    IntStream.range(0, rows.size())
        .filter(row -> holds(KeyedTable.at(rows, 0, row)))
        .forEach(met::set);
    return met;
  }
}
