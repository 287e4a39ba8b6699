package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.sql.statement.Statement.TableName;
import io.teraleaf.sql.statement.TableUse;
import java.util.Set;

/**
 * What one connection holds by LOCK TABLES or FLUSH TABLES WITH READ LOCK. It goes by names, so it
 * outlasts a TRUNCATE, and ends by itself once its aggregator's life is not online.
 *
 * @param serial tells it from the other locks of that life
 * @param everything whether no table at all may be changed
 * @param read the tables that others may only read
 * @param written the tables that others may not use
 */
public record TableLock(
    Claim holder, long serial, boolean everything, Set<TableName> read, Set<TableName> written) {
  public boolean hasIdOf(TableLock other) {
    return serial == other.serial && holder.equals(other.holder);
  }

  /** Whether another connection has to wait with this use. */
  public boolean blocks(TableUse use) {
    if (use.writes() && everything) {
      return true;
    }
    return covers(written, use) || (use.writes() && covers(read, use));
  }

  private static boolean covers(Set<TableName> tables, TableUse use) {
    String table = use.table();
    return table == null
        ? tables.stream().anyMatch(locked -> locked.database().equals(use.database()))
        : tables.contains(new TableName(use.database(), table));
  }

  public boolean conflictsWith(TableLock other) {
    return excludesWritten(other) || other.excludesWritten(this);
  }

  private boolean excludesWritten(TableLock other) {
    return other.written.stream()
        .anyMatch(table -> everything || read.contains(table) || written.contains(table));
  }

  public void write(ByteWriter out) {
    holder.write(out);
    out.writeLong(serial);
    out.writeBoolean(everything);
    writeNames(out, read);
    writeNames(out, written);
  }

  public static TableLock read(ByteReader in) {
    return new TableLock(
        Claim.read(in), in.readLong(), in.readBoolean(), readNames(in), readNames(in));
  }

  private static void writeNames(ByteWriter out, Set<TableName> tables) {
    out.writeList(
        tables,
        (_, table) -> {
          out.writeString(table.database());
          out.writeString(table.name());
        });
  }

  private static Set<TableName> readNames(ByteReader in) {
    return Set.copyOf(in.readList(_ -> new TableName(in.readString(), in.readString())));
  }
}
