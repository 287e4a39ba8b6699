package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.PartitionSegment;
import io.teraleaf.cluster.leaf.PartitionStats;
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
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A leaf at the other end of a connection, where a {@link LeafService} answers. */
public final class RemoteLeaf implements Leaf {
  private static final long CANCEL_POLL_MILLIS = 50;

  private final Connection connection;
  private final HybridClock clock;
  private final OfferedInputs inputs = new OfferedInputs();

  /** {@code clock} is the aggregator's. */
  public RemoteLeaf(Connection connection, HybridClock clock) {
    this.connection = connection;
    this.clock = clock;
  }

  /** Answers the leaf's {@link Request#INPUT}. */
  public void sendInput(long number, Channel channel) {
    inputs.serve(number, channel);
  }

  @Override
  public boolean isInProcess() {
    return false;
  }

  @Override
  public boolean isReachable() {
    return connection.isOpen();
  }

  @Override
  public void createPartitions(List<PartitionId> partitions) {
    call(Request.CREATE_PARTITIONS, out -> out.writeList(partitions, (_, id) -> id.write(out)));
  }

  @Override
  public void apply(Catalog catalog) {
    call(Request.APPLY, out -> CatalogCodec.write(out, catalog));
  }

  @Override
  public long exchangeClocks(long timestamp) {
    return call(Request.EXCHANGE_CLOCKS, out -> out.writeLong(timestamp)).readLong();
  }

  @Override
  public void releaseBefore(long timestamp) {
    call(Request.RELEASE_BEFORE, out -> out.writeLong(timestamp));
  }

  @Override
  public ResultStream run(
      Plan fragment, List<BatchStream> rows, ReadView view, QueryContext context) {
    List<Long> numbers = rows.stream().map(inputs::offer).toList();
    Runnable withdraw = () -> numbers.forEach(inputs::withdraw);
    try {
      FragmentRequest request =
          new FragmentRequest(fragment, numbers, view, context.bindings(), context.options());
      Channel channel = connection.open(Request.RUN.with(request::write));
      return new RemoteResult(channel, fragment, withdraw, context);
    } catch (RuntimeException e) {
      withdraw.run();
      throw e;
    }
  }

  @Override
  public void optimize(TableSchema table, OptimizeMode mode) {
    call(
        Request.OPTIMIZE,
        out -> {
          SchemaCodec.writeTable(out, table);
          out.writeString(mode.name());
        });
  }

  @Override
  public void buildIndex(
      TableSchema table, IndexSchema index, int cpuPercent, BooleanSupplier cancelled) {
    ByteWriter request = about(Request.BUILD_INDEX, table, index);
    request.writeCount(cpuPercent);
    workOnIndex(request, cancelled);
  }

  @Override
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    workOnIndex(about(Request.VERIFY_UNIQUE, table, index), cancelled);
  }

  @Override
  public IndexCoverage coverage(TableSchema table, long indexId) {
    return LeafCodec.readCoverage(
        call(
            Request.COVERAGE,
            out -> {
              SchemaCodec.writeTable(out, table);
              out.writeLongCount(indexId);
            }));
  }

  private static ByteWriter about(Request work, TableSchema table, IndexSchema index) {
    ByteWriter request = work.with(out -> SchemaCodec.writeTable(out, table));
    request.writeLongCount(index.id());
    return request;
  }

  private void workOnIndex(ByteWriter request, BooleanSupplier cancelled) {
    try (Channel channel = connection.open(request)) {
      while (!channel.awaitReadable(CANCEL_POLL_MILLIS)) {
        if (cancelled.getAsBoolean()) {
          throw SqlException.interrupted();
        }
      }
      channel.receive();
    }
  }

  @Override
  public List<PartitionStats> stats(TableSchema table) {
    return call(Request.STATS, out -> SchemaCodec.writeTable(out, table))
        .readList(LeafCodec::readStats);
  }

  @Override
  public List<PartitionSegment> segments(TableSchema table) {
    return call(Request.SEGMENTS, out -> SchemaCodec.writeTable(out, table))
        .readList(LeafCodec::readSegment);
  }

  @Override
  public RowWriter openWriter(WriteTarget target) {
    return new RemoteWriter(connection.open(about(Request.WRITE, target)));
  }

  @Override
  public boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy) {
    ByteWriter request = about(Request.LOCK, target);
    LeafCodec.writeAddresses(request, addresses);
    request.writeEnum(policy);
    return observingClock(
        () -> connection.call(request), reply -> LeafCodec.readFlags(reply, addresses.length));
  }

  @Override
  public void delete(WriteTarget target, long[] addresses) {
    ByteWriter request = about(Request.DELETE, target);
    LeafCodec.writeAddresses(request, addresses);
    observingClock(() -> connection.call(request), _ -> true);
  }

  @Override
  public KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys) {
    ByteWriter request = about(Request.LOCK_KEYS, target);
    request.writeLongCount(index.id());
    VectorCodec.writeBatch(request, keys);
    return observingClock(() -> connection.call(request), LeafCodec::readMatches);
  }

  /** A reply ends with the leaf's clock. A failure has none, so it is fetched. */
  private <T> T observingClock(Supplier<ByteReader> call, Function<ByteReader, T> readResult) {
    ByteReader reply;
    try {
      reply = call.get();
    } catch (SqlException e) {
      if (isReachable()) {
        clock.observe(exchangeClocks(clock.next()));
      }
      throw e;
    }
    T result = readResult.apply(reply);
    clock.observe(reply.readLong());
    return result;
  }

  @Override
  public void undoFrom(PartitionId partition, long transaction, int step) {
    ByteWriter request = about(Request.UNDO_FROM, partition, transaction);
    request.writeCount(step);
    connection.call(request);
  }

  @Override
  public List<LockWait> waits() {
    return call(Request.WAITS, _ -> {}).readList(LeafCodec::readWait);
  }

  @Override
  public void interrupt(long transaction, SqlException reason) {
    call(
        Request.INTERRUPT,
        out -> {
          out.writeLong(transaction);
          out.writeCount(reason.code().number());
          out.writeString(reason.getMessage());
        });
  }

  @Override
  public void writeOut(PartitionId partition, long transaction) {
    connection.call(about(Request.WRITE_OUT, partition, transaction));
  }

  @Override
  public long prepare(PartitionId partition, long transaction, PartitionId home) {
    ByteWriter request = about(Request.PREPARE, partition, transaction);
    home.write(request);
    return connection.call(request).readLong();
  }

  @Override
  public long commit(PartitionId partition, long transaction, long floor, boolean asHome) {
    ByteWriter request = about(Request.COMMIT, partition, transaction);
    request.writeLong(floor);
    request.writeBoolean(asHome);
    return connection.call(request).readLong();
  }

  @Override
  public void commitPrepared(PartitionId partition, long transaction, long timestamp) {
    ByteWriter request = about(Request.COMMIT_PREPARED, partition, transaction);
    request.writeLong(timestamp);
    connection.call(request);
  }

  @Override
  public void abort(PartitionId partition, long transaction) {
    try {
      connection.call(about(Request.ABORT, partition, transaction));
    } catch (SqlException e) {
      if (e.code() == ErrorCode.TOO_MANY_CONNECTIONS) {
        // Ending the contact is the one way left to make the leaf drop the rows.
        connection.close();
      }
      throw e;
    }
  }

  @Override
  public OptionalLong outcome(PartitionId home, long transaction) {
    ByteReader reply = connection.call(about(Request.OUTCOME, home, transaction));
    return reply.readBoolean() ? OptionalLong.of(reply.readLong()) : OptionalLong.empty();
  }

  @Override
  public void sync(long databaseId) {
    call(Request.SYNC, out -> out.writeLong(databaseId));
  }

  @Override
  public void forget(List<Decision> decisions) {
    call(Request.FORGET, out -> out.writeList(decisions, LeafCodec::writeDecision));
  }

  @Override
  public List<InDoubt> inDoubt(long databaseId) {
    return call(Request.IN_DOUBT, out -> out.writeLong(databaseId))
        .readList(LeafCodec::readInDoubt);
  }

  @Override
  public List<Decision> decisions(long databaseId) {
    return call(Request.DECISIONS, out -> out.writeLong(databaseId))
        .readList(LeafCodec::readDecision);
  }

  private ByteReader call(Request request, Consumer<ByteWriter> arguments) {
    return connection.call(request.with(arguments));
  }

  private static ByteWriter about(Request request, PartitionId partition, long transaction) {
    ByteWriter out = request.with(partition::write);
    out.writeLong(transaction);
    return out;
  }

  private static ByteWriter about(Request request, WriteTarget target) {
    return request.with(out -> LeafCodec.writeTarget(out, target));
  }

  /** The leaf answers once, after the last batch. */
  private final class RemoteWriter implements RowWriter {
    private final Channel channel;
    private boolean finishing;

    RemoteWriter(Channel channel) {
      this.channel = channel;
    }

    @Override
    public void append(Batch rows) {
      BatchMessages.send(channel, rows);
    }

    @Override
    public void startFinishing() {
      if (!finishing) {
        finishing = true;
        try {
          BatchMessages.sendEnd(channel);
        } catch (SqlException _) {
          // The channel has ended, and gives the same failure to finish().
        }
      }
    }

    @Override
    public void finish() {
      try (channel) {
        startFinishing();
        observingClock(channel::receive, _ -> true);
      }
    }
  }
}
