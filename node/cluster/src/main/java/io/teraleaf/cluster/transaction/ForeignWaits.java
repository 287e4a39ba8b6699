package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The waits of other aggregators' transactions. Each aggregator answers for its own. */
final class ForeignWaits {
  /** A waiter, and the transactions that it waits for. */
  record Wait(WaitState state, Collection<Long> holders) {}

  private final Directory directory;

  ForeignWaits(Directory directory) {
    this.directory = directory;
  }

  void serve(LongFunction<Optional<Wait>> reader, Consumer<WaitState> breaker) {
    Peers peers = directory.peers();
    peers.serve(
        Request.READ_WAIT,
        (_, in, channel) -> {
          ByteWriter reply = new ByteWriter();
          reader
              .apply(in.readLong())
              .ifPresent(wait -> {
                wait.state().write(reply);
                reply.writeList(wait.holders(), ByteWriter::writeLong);
              });
          channel.answer(reply);
        });
    peers.serve(
        Request.BREAK_WAIT,
        (_, in, channel) -> {
          breaker.accept(WaitState.read(in));
          channel.answer(new ByteWriter(0));
        });
  }

  /** Empty if it does not wait, or its aggregator cannot tell; waits are reported again. */
  Optional<Wait> read(long transaction) {
    return ask(transaction, Request.READ_WAIT.with(out -> out.writeLong(transaction))).stream()
        .filter(reply -> reply.remaining() > 0)
        .map(reply -> new Wait(WaitState.read(reply), reply.readList(ByteReader::readLong)))
        .findFirst();
  }

  /**
   * Makes a deadlock's victim of a waiter, if it is still in that state. Tells whether it could.
   */
  boolean breakWait(WaitState victim) {
    return !ask(victim.transaction(), Request.BREAK_WAIT.with(victim::write)).isEmpty();
  }

  private List<ByteReader> ask(long transaction, ByteWriter request) {
    List<ByteReader> replies = new ArrayList<>(1);
    Parallel.attemptInTurn(
        directory.otherAggregators().stream()
            .filter(node -> TransactionIds.mayBeOf(transaction, node.id()))
            .toList(),
        node -> replies.add(directory.peers().dial(node.id()).connection().call(request)));
    return replies;
  }
}
