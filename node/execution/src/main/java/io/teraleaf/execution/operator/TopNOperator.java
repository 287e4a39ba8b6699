package io.teraleaf.execution.operator;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.spill.ExternalSorter;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The first rows in an order. Each thread finds its own, and they are then joined. If they do not
 * fit the memory, all candidates go through an external sort.
 */
final class TopNOperator extends BlockingOperator {
  private final Plan.TopN topN;
  private final Operator input;
  private final List<TopRows> parts = new ArrayList<>();
  private @Nullable ExternalSorter overflow;

  TopNOperator(Plan.TopN plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    topN = plan;
    this.input = input;
  }

  private TopRows newPart() {
    parts.add(new TopRows(topN, context.memoryFor("a sort", stats), this::overflow));
    return parts.getLast();
  }

  private synchronized void overflow(Batch candidates) {
    if (overflow == null) {
      overflow =
          new ExternalSorter(
              new RowOrder(topN.types(), topN.keys()), context.spaceFor("a sort", stats));
    }
    overflow.add(candidates);
  }

  @Override
  BatchStream compute() {
    TopRows top = newPart();
    if (input instanceof ScanOperator scan) {
      scanInParallel(scan);
    } else {
      runUntimed(() -> input.drain(threadRecorder -> sink(newPart(), threadRecorder)));
    }
    for (TopRows part : parts.subList(1, parts.size())) {
      Batch candidates = part.result();
      part.close();
      top.add(candidates);
    }
    if (overflow != null) {
      top.giveUp();
      return overflow.sorted().limit(topN.count());
    }
    Batch rows = top.result();
    return BatchStream.inRanges(rows.size(), rows::slice);
  }

  /** If the first key is a stored column, the most promising segments go first and cut the rest. */
  private void scanInParallel(ScanOperator scan) {
    SortColumn key = topN.keys().getFirst();
    scan.wantFirst(topN.keys(), topN.count());
    OptionalInt column = scan.tableColumnOf(key.column());
    Function<Morsel, Optional<Value>> earliest =
        morsel ->
            column.isPresent() && morsel instanceof Morsel.InSegment stored
                ? earliestValue(stored.segment().column(column.getAsInt()), key)
                : Optional.empty();
    Comparator<Value> ascending =
        (a, b) -> Value.compare(a, b, topN.types().get(key.column()).collation());
    Comparator<Morsel> promise =
        Comparator.comparing(
            earliest,
            (a, b) ->
                a.isEmpty() || b.isEmpty()
                    ? Boolean.compare(a.isPresent(), b.isPresent())
                    : (key.descending() ? ascending.reversed() : ascending)
                        .compare(a.get(), b.get()));
    runUntimed(() ->
        scan.consume(
            promise,
            thread -> {
              TopRows part = newPart();
              Consumer<Batch> sink = sink(part, thread.recorder());
              if (column.isPresent() && topN.types().size() > 1) {
                thread.narrowBy(chunk -> part.narrow(chunk, column.getAsInt()));
              }
              return morsel -> {
                if (earliest.apply(morsel).filter(part::excludes).isPresent()) {
                  thread.cursor().skip(morsel);
                  return;
                }
                thread.read(morsel, sink);
              };
            }));
  }

  private Consumer<Batch> sink(TopRows part, Recorder threadRecorder) {
    return batch -> {
      part.add(batch);
      threadRecorder.lap(stats, 0);
    };
  }

  private static Optional<Value> earliestValue(SegmentColumn column, SortColumn key) {
    if (!column.hasBounds()) {
      return Optional.empty();
    }
    return Optional.of(
        key.descending() ? column.max() : column.nullCount() > 0 ? Value.NULL : column.min());
  }

  @Override
  void release() {
    parts.forEach(TopRows::close);
    if (overflow != null) {
      overflow.close();
    }
  }
}
