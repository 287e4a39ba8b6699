package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * The leader's answer to a heartbeat.
 *
 * @param clock to be observed before the catalog is applied: that puts the commits of a new primary
 *     above every snapshot that the old one has served
 * @param catalog null if the node has it already
 * @param leaseNanos from the sending of the heartbeat, once the catalog is applied; 0 for no lease
 * @param oldestInUse no statement in the cluster reads below this, now or later
 * @param awaited whether somebody waits to hear that the node has acted on this grant
 */
public record Grant(
    long clock, @Nullable Catalog catalog, long leaseNanos, long oldestInUse, boolean awaited) {

  void write(ByteWriter out) {
    out.writeLong(clock);
    out.writeBoolean(catalog != null);
    if (catalog != null) {
      CatalogCodec.write(out, catalog);
    }
    out.writeLong(leaseNanos);
    out.writeLong(oldestInUse);
    out.writeBoolean(awaited);
  }

  static Grant read(ByteReader in) {
    return new Grant(
        in.readLong(),
        in.readBoolean() ? CatalogCodec.read(in) : null,
        in.readLong(),
        in.readLong(),
        in.readBoolean());
  }
}
