package io.teraleaf.execution.aggregate;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.ExternalSorter;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of an aggregate that has an order, kept until all have come. They spill by
 * themselves, so one group may be larger than the memory.
 */
final class OrderedRows {
  private final AggregateCall call;
  private final QueryContext context;
  private final OperatorStats stats;
  private @Nullable ExternalSorter sorter;

  OrderedRows(AggregateCall call, QueryContext context, OperatorStats stats) {
    this.call = call;
    this.context = context;
    this.stats = stats;
  }

  /** Keeps the rows that are not {@code skipped}. */
  void add(int[] groups, Batch arguments, boolean @Nullable [] skipped) {
    long[] numbers = new long[arguments.size()];
    int[] kept = new int[numbers.length];
    int count = 0;
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = groups[row];
      kept[count] = row;
      count += skipped != null && skipped[row] ? 0 : 1;
    }
    List<ColumnVector> columns = new ArrayList<>(arguments.columns());
    columns.add(LongVector.of(numbers));
    Batch rows = new Batch(columns, numbers.length);
    sorter = sorter == null ? newSorter() : sorter;
    sorter.add(count == rows.size() ? rows : rows.gather(kept, count));
  }

  private ExternalSorter newSorter() {
    List<SqlType> types = new ArrayList<>();
    call.arguments().forEach(argument -> types.add(argument.type()));
    List<SortColumn> keys = new ArrayList<>(List.of(SortColumn.ascending(types.size())));
    types.add(SqlType.BIGINT);
    int column = call.valueCount();
    for (boolean descending : call.options().descending()) {
      keys.add(new SortColumn(column++, descending));
    }
    return new ExternalSorter(new RowOrder(types, keys), context.spaceFor("an aggregate", stats));
  }

  /** Gives up the rows, by group and then in order: each row's group, and the arguments. */
  void drain(BiConsumer<int[], Batch> reader) {
    if (sorter == null) {
      return;
    }
    BatchStream sorted = sorter.sorted();
    sorter = null;
    sorted.forEach(rows -> {
      context.checkCancelled();
      long[] numbers = ((LongVector) rows.columns().getLast()).values();
      int[] groups = new int[rows.size()];
      Arrays.setAll(groups, row -> (int) numbers[row]);
      reader.accept(groups, rows);
    });
  }
}
