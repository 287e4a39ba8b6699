package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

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
        run(FragmentRequest.read(in), connection, channel);
        return;
      }
      case OPTIMIZE ->
          leaf.optimize(SchemaCodec.readTable(in), OptimizeMode.valueOf(in.readString()));
      case BUILD_INDEX, VERIFY_UNIQUE -> workOnIndex(request, in, channel);
      case WRITE -> {
        write(connection, channel, in);
        reply.writeLong(leaf.exchangeClocks(0));
      }
      case LOCK, DELETE, LOCK_KEYS -> {
        whileConnected(connection, () -> lock(request, readTarget(connection, in), in, reply));
        reply.writeLong(leaf.exchangeClocks(0));
      }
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
      case STATS -> reply.writeList(leaf.stats(SchemaCodec.readTable(in)), LeafCodec::writeStats);
      case COVERAGE ->
          LeafCodec.writeCoverage(
              reply, leaf.coverage(SchemaCodec.readTable(in), in.readLongCount()));
      case SEGMENTS ->
          reply.writeList(leaf.segments(SchemaCodec.readTable(in)), LeafCodec::writeSegment);
      case UNDO_FROM -> leaf.undoFrom(PartitionId.read(in), in.readLong(), in.readCount());
      case WAITS -> reply.writeList(leaf.waits(), LeafCodec::writeWait);
      case INTERRUPT ->
          leaf.interrupt(
              in.readLong(), new SqlException(ErrorCode.ofNumber(in.readCount()), in.readString()));
      case WRITE_OUT -> leaf.writeOut(PartitionId.read(in), in.readLong());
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
      case SYNC -> leaf.sync(in.readLong());
      case FORGET -> leaf.forget(in.readList(LeafCodec::readDecision));
      case IN_DOUBT -> reply.writeList(leaf.inDoubt(in.readLong()), LeafCodec::writeInDoubt);
      case DECISIONS -> reply.writeList(leaf.decisions(in.readLong()), LeafCodec::writeDecision);
      default -> throw request.unexpected();
    }
  }

  private void run(FragmentRequest request, Connection connection, Channel channel) {
    List<BatchStream> inputs =
        request.inputs().stream()
            .<BatchStream>map(number -> new RemoteInput(connection, number))
            .toList();
    try (QueryContext context =
        executor.newContext(request.bindings(), request.options(), new Warnings())) {
      context.onCancel(() -> inputs.forEach(BatchStream::close));
      channel.onEnd(context::cancel);
      try (ResultStream result = leaf.run(request.fragment(), inputs, request.view(), context)) {
        RemoteResult.send(result, context, channel);
      }
    }
  }

  private void workOnIndex(Request request, ByteReader in, Channel channel) {
    TableSchema table = SchemaCodec.readTable(in);
    IndexSchema index = LeafCodec.readIndexOf(in, table);
    AtomicBoolean cancelled = new AtomicBoolean();
    channel.onEnd(() -> cancelled.set(true));
    if (request == Request.BUILD_INDEX) {
      leaf.buildIndex(table, index, Math.clamp(in.readCount(), 1, 100), cancelled::get);
    } else {
      leaf.verifyUnique(table, index, cancelled::get);
    }
  }

  private void write(Connection connection, Channel channel, ByteReader in) {
    WriteTarget target = readTarget(connection, in);
    RowWriter writer = whileConnected(connection, () -> leaf.openWriter(target));
    for (Batch next = BatchMessages.receive(channel);
        next != null;
        next = BatchMessages.receive(channel)) {
      Batch rows = next;
      whileConnected(connection, () -> writer.append(rows));
    }
    whileConnected(connection, writer::finish);
  }

  private void lock(Request request, WriteTarget target, ByteReader in, ByteWriter reply) {
    switch (request) {
      case LOCK ->
          LeafCodec.writeFlags(
              reply, leaf.lock(target, LeafCodec.readAddresses(in), in.readEnum(LockPolicy.class)));
      case DELETE -> leaf.delete(target, LeafCodec.readAddresses(in));
      case LOCK_KEYS -> {
        IndexSchema index = LeafCodec.readIndexOf(in, target.table());
        LeafCodec.writeMatches(reply, leaf.lockKeys(target, index, VectorCodec.readBatch(in)));
      }
      default -> throw request.unexpected();
    }
  }

  /** Its waits are reported to the aggregator, and end when that is lost. */
  private static WriteTarget readTarget(Connection connection, ByteReader in) {
    return LeafCodec.readTarget(
        in, waiter -> connection.call(Request.WAITING.with(out -> out.writeLong(waiter))));
  }

  private void whileConnected(Connection connection, Runnable change) {
    whileConnected(
        connection,
        () -> {
          change.run();
          return true;
        });
  }

  private <T> T whileConnected(Connection connection, Supplier<T> change) {
    Lock shared = fence.readLock();
    shared.lock();
    try {
      if (!connection.isOpen()) {
        throw connection.awaitEnd();
      }
      return change.get();
    } finally {
      shared.unlock();
    }
  }
}
