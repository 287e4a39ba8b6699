package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.WriteStep;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** The arguments and results of {@link Leaf} calls as bytes, field by field. */
final class LeafCodec {
  private enum OutcomeKind {
    COMMITTED,
    PENDING,
    ROLLED_BACK,
    UNKNOWN
  }

  private LeafCodec() {}

  static void writeTarget(ByteWriter out, WriteTarget target) {
    WriteStep step = target.step();
    target.primary().write(out);
    SchemaCodec.writeTable(out, target.table());
    out.writeLong(step.transactionId());
    out.writeCount(step.statement());
    out.writeCount(step.step());
    out.writeLong(step.snapshot());
    out.writeLongCount(step.lockWait().toMillis());
    out.writeBoolean(target.begins());
  }

  /** {@code onWait} is given the id of the transaction. */
  static WriteTarget readTarget(ByteReader in, LongConsumer onWait) {
    Primary primary = Primary.read(in);
    TableSchema table = SchemaCodec.readTable(in);
    long transaction = in.readLong();
    WriteStep step =
        new WriteStep(
            transaction,
            in.readCount(),
            in.readCount(),
            in.readLong(),
            Duration.ofMillis(in.readLongCount()),
            () -> onWait.accept(transaction));
    return new WriteTarget(primary, table, step, in.readBoolean());
  }

  static IndexSchema readIndexOf(ByteReader in, TableSchema table) {
    return table.index(in.readLongCount()).orElseThrow(() -> Catalog.changed(table));
  }

  static void writeAddresses(ByteWriter out, long[] addresses) {
    out.writeCount(addresses.length);
    out.writeLongs(addresses, 0, addresses.length);
  }

  static long[] readAddresses(ByteReader in) {
    return in.readLongs(in.readCount());
  }

  static void writeFlags(ByteWriter out, boolean[] flags) {
    for (boolean flag : flags) {
      out.writeBoolean(flag);
    }
  }

  static boolean[] readFlags(ByteReader in, int count) {
    boolean[] flags = new boolean[count];
    for (int index = 0; index < count; index++) {
      flags[index] = in.readBoolean();
    }
    return flags;
  }

  static void writeMatches(ByteWriter out, KeyMatches matches) {
    VectorCodec.writeBatch(out, matches.rows());
    for (int row = 0; row < matches.rows().size(); row++) {
      out.writeCount(matches.keys()[row]);
    }
    out.writeLongs(matches.addresses(), 0, matches.rows().size());
    out.writeBoolean(matches.complete());
  }

  static KeyMatches readMatches(ByteReader in) {
    Batch rows = VectorCodec.readBatch(in);
    int[] keys = new int[rows.size()];
    Arrays.setAll(keys, _ -> in.readCount());
    return new KeyMatches(keys, in.readLongs(keys.length), rows, in.readBoolean());
  }

  static void writeWait(ByteWriter out, LockWait wait) {
    out.writeLong(wait.waiter());
    out.writeLong(wait.holder());
  }

  static LockWait readWait(ByteReader in) {
    return new LockWait(in.readLong(), in.readLong());
  }

  static void writePrimaries(ByteWriter out, List<Primary> primaries) {
    out.writeList(primaries, (_, primary) -> primary.write(out));
  }

  static void writeError(ByteWriter out, SqlException error) {
    out.writeCount(error.code().number());
    out.writeString(error.getMessage());
  }

  static SqlException readError(ByteReader in) {
    return new SqlException(ErrorCode.ofNumber(in.readCount()), in.readString());
  }

  static void writeDoubts(ByteWriter out, Leaf.Doubts doubts) {
    doubts.partition().write(out);
    out.writeList(doubts.transactions(), ByteWriter::writeLong);
  }

  static Leaf.Doubts readDoubts(ByteReader in) {
    return new Leaf.Doubts(PartitionId.read(in), in.readList(ByteReader::readLong));
  }

  static void writeOutcome(ByteWriter out, Outcome outcome) {
    switch (outcome) {
      case Outcome.Committed(long timestamp) -> {
        out.writeEnum(OutcomeKind.COMMITTED);
        out.writeLong(timestamp);
      }
      case Outcome.Pending _ -> out.writeEnum(OutcomeKind.PENDING);
      case Outcome.RolledBack _ -> out.writeEnum(OutcomeKind.ROLLED_BACK);
      case Outcome.Unknown _ -> out.writeEnum(OutcomeKind.UNKNOWN);
    }
  }

  static Outcome readOutcome(ByteReader in) {
    return switch (in.readEnum(OutcomeKind.class)) {
      case COMMITTED -> new Outcome.Committed(in.readLong());
      case PENDING -> new Outcome.Pending();
      case ROLLED_BACK -> new Outcome.RolledBack();
      case UNKNOWN -> new Outcome.Unknown();
    };
  }
}
