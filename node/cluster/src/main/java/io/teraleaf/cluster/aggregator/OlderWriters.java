package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Waits, on every online aggregator, for those who wrote to an earlier version of a table. */
final class OlderWriters {
  private static final Duration POLL = Duration.ofMillis(50);

  private final Directory directory;
  private final Coordinator coordinator;

  OlderWriters(Directory directory, Coordinator coordinator) {
    this.directory = directory;
    this.coordinator = coordinator;
    directory.peers().serve(Request.OLDER_WRITERS, this::serve);
  }

  /** An aggregator that is offline is passed over, since its transactions cannot commit. */
  void await(TableSchema table, Duration limit, BooleanSupplier cancelled) {
    long start = System.nanoTime();
    coordinator.awaitOlderWriters(table, limit, cancelled);
    for (NodeEntry other : directory.otherAggregators()) {
      OnlineCalls.whileOnline(
          directory,
          other.id(),
          cancelled,
          () -> ask(other.id(), table, limit.minusNanos(System.nanoTime() - start), cancelled));
    }
  }

  private void ask(UUID aggregator, TableSchema table, Duration limit, BooleanSupplier cancelled) {
    ByteWriter request =
        Request.OLDER_WRITERS.with(out -> {
          SchemaCodec.writeTable(out, table);
          out.writeLong(limit.toMillis());
        });
    try (Channel channel = directory.peers().dial(aggregator).connection().open(request)) {
      while (!channel.awaitReadable(POLL.toMillis())) {
        if (cancelled.getAsBoolean()) {
          throw SqlException.interrupted();
        }
        if (!OnlineCalls.isOnline(directory, aggregator)) {
          return;
        }
      }
      channel.receive();
    }
  }

  private void serve(Peers.Peer caller, ByteReader in, Channel channel) {
    AtomicBoolean abandoned = new AtomicBoolean();
    channel.onEnd(() -> abandoned.set(true));
    coordinator.awaitOlderWriters(
        SchemaCodec.readTable(in), Duration.ofMillis(in.readLong()), abandoned::get);
    channel.answer(new ByteWriter());
  }
}
