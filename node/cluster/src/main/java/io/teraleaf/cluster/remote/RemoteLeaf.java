package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.BatchMessages;
import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.exchange.FetchedRows;
import io.teraleaf.cluster.exchange.Source;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.LeafStorage;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.ReadTarget;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.Routing;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A leaf at the other end of a connection, where a {@link LeafServer} answers. */
final class RemoteLeaf implements Leaf {
  private final Connection connection;
  private final HybridClock clock;
  private final Exchanges exchanges;

  /** {@code clock} is this node's. */
  RemoteLeaf(Connection connection, HybridClock clock, Exchanges exchanges) {
    this.connection = connection;
    this.clock = clock;
    this.exchanges = exchanges;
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
  public ResultStream run(
      Plan fragment, List<BatchStream> rows, ReadTarget target, QueryContext context) {
    return withSources(
        rows,
        (sources, withdraw) -> {
          var request =
              new FragmentRequest(fragment, sources, target, context.bindings(), context.options());
          return new RemoteResult(
              connection.open(Request.RUN.with(request::write)), fragment, withdraw, context);
        });
  }

  @Override
  public Supply supply(
      Plan.Exchange exchange,
      List<BatchStream> rows,
      ReadTarget target,
      Routing routing,
      QueryContext context) {
    return withSources(
        rows,
        (sources, withdraw) -> {
          var request =
              new FragmentRequest(exchange, sources, target, context.bindings(), context.options());
          ByteWriter message = Request.SUPPLY.with(request::write);
          routing.write(message);
          return new RemoteSupply(connection.open(message), withdraw, context);
        });
  }

  /** Offers those inputs that this node works out itself, until {@code start} withdraws them. */
  private <T> T withSources(
      List<BatchStream> inputs, BiFunction<List<List<Source>>, Runnable, T> start) {
    List<List<Source>> sources = new ArrayList<>(inputs.size());
    List<Source> offered = new ArrayList<>(0);
    for (BatchStream input : inputs) {
      if (input instanceof FetchedRows fetched) {
        sources.add(fetched.handOver());
      } else {
        offered.add(exchanges.offer(input));
        sources.add(List.of(offered.getLast()));
      }
    }
    Runnable withdraw = () -> offered.forEach(exchanges::withdraw);
    try {
      return start.apply(sources, withdraw);
    } catch (RuntimeException e) {
      withdraw.run();
      throw e;
    }
  }

  @Override
  public LeafStorage storage() {
    return new RemoteStorage(connection);
  }

  @Override
  public void append(WriteTarget target, Batch rows) {
    if (rows.sizeBytes() > BatchMessages.MAX_BATCH_BYTES) {
      RowWriter writer = openWriter(target);
      writer.append(rows);
      writer.finish();
    } else {
      ByteWriter request = about(Request.APPEND, target);
      VectorCodec.writeBatch(request, rows);
      observingClock(connection.call(request), _ -> true);
    }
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
        connection.call(request), reply -> LeafCodec.readFlags(reply, addresses.length));
  }

  @Override
  public void delete(WriteTarget target, long[] addresses) {
    ByteWriter request = about(Request.DELETE, target);
    LeafCodec.writeAddresses(request, addresses);
    observingClock(connection.call(request), _ -> true);
  }

  @Override
  public KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys) {
    ByteWriter request = about(Request.LOCK_KEYS, target);
    request.writeLongCount(index.id());
    VectorCodec.writeBatch(request, keys);
    return observingClock(connection.call(request), LeafCodec::readMatches);
  }

  @Override
  public boolean[] findKeys(WriteTarget target, IndexSchema index, Batch keys) {
    ByteWriter request = about(Request.FIND_KEYS, target);
    request.writeLongCount(index.id());
    VectorCodec.writeBatch(request, keys);
    return observingClock(
        connection.call(request), reply -> LeafCodec.readFlags(reply, keys.size()));
  }

  private <T> T observingClock(ByteReader reply, Function<ByteReader, T> readResult) {
    if (reply.readBoolean()) {
      SqlException failure = LeafCodec.readError(reply);
      clock.observe(reply.readLong());
      throw failure;
    }
    T result = readResult.apply(reply);
    clock.observe(reply.readLong());
    return result;
  }

  @Override
  public void undoFrom(Primary primary, long transaction, int step) {
    ByteWriter request = Request.UNDO_FROM.with(primary::write);
    request.writeLong(transaction);
    request.writeCount(step);
    connection.call(request);
  }

  @Override
  public List<LockWait> waits() {
    return connection.call(Request.WAITS.with(_ -> {})).readList(LeafCodec::readWait);
  }

  @Override
  public void interrupt(long transaction, SqlException reason) {
    ByteWriter request = Request.INTERRUPT.with(out -> out.writeLong(transaction));
    LeafCodec.writeError(request, reason);
    connection.call(request);
  }

  @Override
  public void writeOut(List<Primary> primaries, long transaction) {
    connection.call(about(Request.WRITE_OUT, primaries, transaction));
  }

  @Override
  public long prepare(List<Primary> primaries, long transaction, int home) {
    ByteWriter request = about(Request.PREPARE, primaries, transaction);
    request.writeCount(home);
    return connection.call(request).readLong();
  }

  @Override
  public long commit(Primary home, long transaction, long floor, List<Integer> prepared) {
    ByteWriter request = about(Request.COMMIT, List.of(home), transaction);
    request.writeLong(floor);
    request.writeList(prepared, ByteWriter::writeCount);
    return connection.call(request).readLong();
  }

  @Override
  public void commitPrepared(List<Primary> primaries, long transaction, long timestamp) {
    ByteWriter request = about(Request.COMMIT_PREPARED, primaries, transaction);
    request.writeLong(timestamp);
    connection.call(request);
  }

  @Override
  public void abort(List<Primary> primaries, long transaction) {
    try {
      connection.call(about(Request.ABORT, primaries, transaction));
    } catch (SqlException e) {
      if (e.code() == ErrorCode.TOO_MANY_CONNECTIONS) {
        // Ending the contact is the one way left to make the leaf drop the rows.
        connection.close();
      }
      throw e;
    }
  }

  @Override
  public Outcome outcome(Primary home, long transaction, long floor) {
    ByteWriter request = Request.OUTCOME.with(home::write);
    request.writeLong(transaction);
    request.writeLong(floor);
    return LeafCodec.readOutcome(connection.call(request));
  }

  @Override
  public List<Doubts> syncOutcomes(List<Primary> primaries) {
    return connection
        .call(Request.SYNC_OUTCOMES.with(out -> LeafCodec.writePrimaries(out, primaries)))
        .readList(LeafCodec::readDoubts);
  }

  private static ByteWriter about(Request request, List<Primary> primaries, long transaction) {
    ByteWriter out = request.with(arguments -> LeafCodec.writePrimaries(arguments, primaries));
    out.writeLong(transaction);
    return out;
  }

  private static ByteWriter about(Request request, WriteTarget target) {
    return request.with(out -> LeafCodec.writeTarget(out, target));
  }

  /** The leaf answers once, after the last batch or at its first failure. */
  private final class RemoteWriter implements RowWriter {
    private final Channel channel;
    private boolean finishing;
    private boolean finished;
    private @Nullable SqlException failure;

    RemoteWriter(Channel channel) {
      this.channel = channel;
    }

    @Override
    public void append(Batch rows) {
      try {
        BatchMessages.send(channel, rows);
      } catch (SqlException e) {
        // If the leaf has ended the channel, its answer has the reason.
        finish();
        throw e;
      }
    }

    @Override
    public synchronized void startFinishing() {
      if (!finishing) {
        finishing = true;
        try {
          BatchMessages.sendEnd(channel);
        } catch (SqlException _) {
          // The channel has ended, and tells finish() why.
        }
      }
    }

    @Override
    public synchronized void finish() {
      if (!finished) {
        finished = true;
        try (channel) {
          startFinishing();
          observingClock(channel.receive(), _ -> true);
        } catch (SqlException e) {
          failure = e;
        }
      }
      if (failure != null) {
        throw failure;
      }
    }
  }
}
