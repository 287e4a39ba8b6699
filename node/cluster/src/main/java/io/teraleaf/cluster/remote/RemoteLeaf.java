package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.Catalog;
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
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.table.ReadView;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A leaf at the other end of a connection, where a {@link LeafService} answers. */
public final class RemoteLeaf implements Leaf {
  private final Connection connection;

  public RemoteLeaf(Connection connection) {
    this.connection = connection;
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
  public ResultStream run(Plan fragment, ReadView view, QueryContext context) {
    FragmentRequest request =
        new FragmentRequest(fragment, view, context.bindings(), context.options());
    return new RemoteResult(connection.open(Request.RUN.with(request::write)), fragment, context);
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
  public RowWriter openWriter(
      PartitionId partition, long transaction, int statement, TableSchema table, boolean begins) {
    ByteWriter request = about(Request.WRITE, partition, transaction);
    request.writeCount(statement);
    SchemaCodec.writeTable(request, table);
    request.writeBoolean(begins);
    return new RemoteWriter(connection.open(request));
  }

  @Override
  public void undoStatement(PartitionId partition, long transaction, int statement) {
    ByteWriter request = about(Request.UNDO_STATEMENT, partition, transaction);
    request.writeCount(statement);
    connection.call(request);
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
  public void forget(PartitionId home, long transaction) {
    connection.call(about(Request.FORGET, home, transaction));
  }

  @Override
  public List<InDoubt> inDoubt(long databaseId) {
    return call(Request.IN_DOUBT, out -> out.writeLong(databaseId))
        .readList(in -> new InDoubt(PartitionId.read(in), in.readLong(), PartitionId.read(in)));
  }

  @Override
  public List<Decision> decisions(long databaseId) {
    return call(Request.DECISIONS, out -> out.writeLong(databaseId))
        .readList(in -> new Decision(PartitionId.read(in), in.readLong()));
  }

  private ByteReader call(Request request, Consumer<ByteWriter> arguments) {
    return connection.call(request.with(arguments));
  }

  private static ByteWriter about(Request request, PartitionId partition, long transaction) {
    ByteWriter out = request.with(partition::write);
    out.writeLong(transaction);
    return out;
  }

  /** Sends a message for each batch and an empty one at the end, which the leaf answers. */
  private record RemoteWriter(Channel channel) implements RowWriter {
    private static final int HEADROOM_BYTES = 1024;

    @Override
    public void append(Batch rows) {
      for (Batch piece : rows.split(RemoteResult.MAX_BATCH_BYTES)) {
        long expectedBytes = Math.min(piece.sizeBytes(), Channel.MAX_MESSAGE_BYTES);
        ByteWriter message = new ByteWriter((int) expectedBytes + HEADROOM_BYTES);
        VectorCodec.writeBatch(message, piece);
        channel.send(message);
      }
    }

    @Override
    public void finish() {
      try (channel) {
        channel.send(new ByteWriter(0));
        channel.receive();
      }
    }
  }
}
