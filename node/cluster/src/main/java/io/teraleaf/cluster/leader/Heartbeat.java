package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Revision;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a node keeps telling the leader.
 *
 * @param entry its duty is HANDING_OVER once the node is about to stop
 * @param contested whether this life has been refused because another had its identity
 * @param known null if the node has never joined
 * @param heard the clock of the last grant that the node has acted on
 * @param oldestInUse no statement of this node reads below this, now or later
 */
public record Heartbeat(
    NodeEntry entry,
    State state,
    boolean contested,
    @Nullable KnownCatalog known,
    long clock,
    long heard,
    long oldestInUse,
    List<CopyReport> reports) {

  /** Sent by position, so new states go last. */
  public enum State {
    WORKING,
    /** It cannot apply the catalog, and so can use no lease. */
    STUCK,
    /** It has given up its lease for good. */
    LEAVING
  }

  /** The last catalog that the node was sent. */
  public record KnownCatalog(UUID clusterId, Revision revision) {}

  void write(ByteWriter out) {
    entry.write(out);
    out.writeEnum(state);
    out.writeBoolean(contested);
    out.writeBoolean(known != null);
    if (known != null) {
      Ids.write(out, known.clusterId());
      known.revision().write(out);
    }
    out.writeLong(clock);
    out.writeLong(heard);
    out.writeLong(oldestInUse);
    out.writeList(reports, (_, report) -> report.write(out));
  }

  static Heartbeat read(ByteReader in) {
    return new Heartbeat(
        NodeEntry.read(in),
        in.readEnum(State.class),
        in.readBoolean(),
        in.readBoolean() ? new KnownCatalog(Ids.read(in), Revision.read(in)) : null,
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readList(CopyReport::read));
  }
}
