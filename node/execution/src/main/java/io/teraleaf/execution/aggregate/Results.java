package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** An aggregation's rows, in pieces that different threads may compute and read at once. */
public interface Results {
  int pieces();

  /** The keys and then the calls. Each piece is opened once. */
  BatchStream open(int piece);

  /** Whether opening a piece is so much work that it should be done ahead of a single reader. */
  boolean isCostly();

  /** Gives all rows to the sinks, each of which one thread uses at a time. */
  default void drain(Workers workers, List<Consumer<Batch>> sinks) {
    if (pieces() == 1) {
      open(0).forEach(sinks.getFirst());
    } else if (pieces() > 1) {
      workers.share(
          pieces(),
          sinks.stream().<IntConsumer>map(sink -> piece -> open(piece).forEach(sink)).toList());
    }
  }

  /** All rows for one reader. Closing the stream waits for the threads that work ahead. */
  default BatchStream stream(Workers workers) {
    if (!isCostly()) {
      return BatchStream.concat(pieces(), this::open);
    }
    Deque<CompletableFuture<BatchStream>> ahead = new ArrayDeque<>();
    return BatchStream.concat(
            pieces(),
            due -> {
              int end = Math.min(pieces(), due + workers.threads() + 1);
              while (due + ahead.size() < end) {
                int piece = due + ahead.size();
                ahead.add(workers.submit(() -> open(piece)));
              }
              return Workers.await(ahead.remove());
            })
        .onClose(() -> ahead.forEach(piece -> piece.handle((_, _) -> true).join()));
  }

  /** Ranges of the groups of one table. */
  static Results of(Groups groups, int groupsPerPiece) {
    return new Results() {
      @Override
      public int pieces() {
        return Math.ceilDiv(groups.size(), groupsPerPiece);
      }

      @Override
      public BatchStream open(int piece) {
        int first = piece * groupsPerPiece;
        return groups.results(first, first + Math.min(groupsPerPiece, groups.size() - first));
      }

      @Override
      public boolean isCostly() {
        return false;
      }
    };
  }
}
