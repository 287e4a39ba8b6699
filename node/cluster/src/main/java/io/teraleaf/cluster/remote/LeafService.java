package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Answers a {@link RemoteLeaf}'s requests for the life of one connection. */
public final class LeafService implements Connection.Handler {
  private final Leaf leaf;
  private final Executor executor;

  /** Shared by requests that change the leaf, so that none outlasts {@link #afterLastChange}. */
  private final ReadWriteLock fence = new ReentrantReadWriteLock();

  public LeafService(Leaf leaf, Executor executor) {
    this.leaf = leaf;
    this.executor = executor;
  }

  /** For when the connection has ended: cleans up after the last of its changes to the leaf. */
  public void afterLastChange(Runnable cleanUp) {
    Lock exclusive = fence.writeLock();
    exclusive.lock();
    try {
      cleanUp.run();
    } finally {
      exclusive.unlock();
    }
  }

  @Override
  public void serve(Connection connection, Channel channel) {
    ByteReader in = channel.receive();
    Request request = Request.read(in);
    ByteWriter reply = new ByteWriter();
    switch (request) {
      case RUN -> {
        run(FragmentRequest.read(in), channel);
        return;
      }
      case OPTIMIZE ->
          leaf.optimize(SchemaCodec.readTable(in), OptimizeMode.valueOf(in.readString()));
      case WRITE -> write(connection, channel, in);
      default -> whileConnected(connection, () -> answer(request, in, reply));
    }
    channel.send(reply);
  }

  private void answer(Request request, ByteReader in, ByteWriter reply) {
    switch (request) {
      case CREATE_PARTITIONS -> leaf.createPartitions(in.readList(PartitionId::read));
      case APPLY -> leaf.apply(CatalogCodec.read(in));
      case EXCHANGE_CLOCKS -> reply.writeLong(leaf.exchangeClocks(in.readLong()));
      case RELEASE_BEFORE -> leaf.releaseBefore(in.readLong());
      case UNDO_STATEMENT ->
          leaf.undoStatement(PartitionId.read(in), in.readLong(), in.readCount());
      case PREPARE ->
          reply.writeLong(leaf.prepare(PartitionId.read(in), in.readLong(), PartitionId.read(in)));
      case COMMIT ->
          reply.writeLong(
              leaf.commit(PartitionId.read(in), in.readLong(), in.readLong(), in.readBoolean()));
      case COMMIT_PREPARED ->
          leaf.commitPrepared(PartitionId.read(in), in.readLong(), in.readLong());
      case ABORT -> leaf.abort(PartitionId.read(in), in.readLong());
      case OUTCOME -> {
        OptionalLong timestamp = leaf.outcome(PartitionId.read(in), in.readLong());
        reply.writeBoolean(timestamp.isPresent());
        timestamp.ifPresent(reply::writeLong);
      }
      case FORGET -> leaf.forget(PartitionId.read(in), in.readLong());
      case IN_DOUBT -> reply.writeList(leaf.inDoubt(in.readLong()), LeafService::writeInDoubt);
      case DECISIONS -> reply.writeList(leaf.decisions(in.readLong()), LeafService::writeDecision);
      case JOIN, INVITE, RUN, OPTIMIZE, WRITE -> throw request.unexpected();
    }
  }

  private static void writeInDoubt(ByteWriter out, Leaf.InDoubt doubt) {
    doubt.partition().write(out);
    out.writeLong(doubt.transaction());
    doubt.home().write(out);
  }

  private static void writeDecision(ByteWriter out, Leaf.Decision decision) {
    decision.home().write(out);
    out.writeLong(decision.transaction());
  }

  private void run(FragmentRequest request, Channel channel) {
    try (QueryContext context =
        executor.newContext(request.bindings(), request.options(), new Warnings())) {
      channel.onEnd(context::cancel);
      try (ResultStream result = leaf.run(request.fragment(), request.view(), context)) {
        RemoteResult.send(result, context, channel);
      }
    }
  }

  private void write(Connection connection, Channel channel, ByteReader in) {
    RowWriter writer =
        leaf.openWriter(
            PartitionId.read(in),
            in.readLong(),
            in.readCount(),
            SchemaCodec.readTable(in),
            in.readBoolean());
    for (ByteReader next = channel.receive(); next.remaining() > 0; next = channel.receive()) {
      Batch rows = VectorCodec.readBatch(next);
      whileConnected(connection, () -> writer.append(rows));
    }
    whileConnected(connection, writer::finish);
  }

  private void whileConnected(Connection connection, Runnable change) {
    Lock shared = fence.readLock();
    shared.lock();
    try {
      if (!connection.isOpen()) {
        throw connection.awaitEnd();
      }
      change.run();
    } finally {
      shared.unlock();
    }
  }
}
