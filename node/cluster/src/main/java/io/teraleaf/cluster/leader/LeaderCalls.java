package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Revision;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The requests that every leader answers, each with both of its ends. */
public final class LeaderCalls {
  private final LeaderLink link;

  public LeaderCalls(LeaderLink link) {
    this.link = link;
  }

  static void serve(LeaderLink link) {
    link.serveOwn(
        Request.EXCHANGE_CLOCKS,
        leader -> (_, in, out) -> out.writeLong(leader.exchangeClocks(in.readLong())));
    link.serveOwn(
        Request.SWAP_CATALOG,
        leader ->
            (_, in, out) ->
                CatalogCodec.write(out, leader.swap(Revision.read(in), CatalogCodec.read(in))));
    link.serveOwn(
        Request.CHANGE_IN_SYNC,
        leader ->
            (_, in, out) -> {
              Optional<Placement> committed =
                  leader.changeInSync(
                      PartitionId.read(in), in.readLongCount(), in.readList(Ids::read));
              out.writeList(committed.stream().toList(), (_, placement) -> placement.write(out));
            });
    link.serveOwn(Request.AWAIT_NODES, leader -> (_, in, _) -> leader.awaitRound(in.readBoolean()));
    link.serveOwn(Request.VIEW, leader -> (_, _, out) -> leader.confirmedView().write(out));
  }

  /** A timestamp above this one, and above all that any leader has given or been told. */
  public long exchangeClocks(long timestamp) {
    Leader own = link.ownLeader();
    if (own != null) {
      try {
        return own.exchangeClocks(timestamp);
      } catch (SqlException _) {
        // Asked again below, with patience.
      }
    }
    return link.call(Request.EXCHANGE_CLOCKS, out -> out.writeLong(timestamp)).readLong();
  }

  /**
   * Commits a catalog that grew out of {@code base}, if that is still current. Gives the current.
   */
  public Catalog swap(Revision base, Catalog next) {
    return CatalogCodec.read(
        link.call(
            Request.SWAP_CATALOG,
            out -> {
              base.write(out);
              CatalogCodec.write(out, next);
            }));
  }

  /** See {@code Authority.changeInSync}. */
  public Optional<Placement> changeInSync(PartitionId partition, long revision, List<UUID> inSync) {
    ByteReader in =
        link.call(
            Request.CHANGE_IN_SYNC,
            out -> {
              partition.write(out);
              out.writeLongCount(revision);
              out.writeList(inSync, Ids::write);
            });
    return in.readList(Placement::read).stream().findAny();
  }

  /** Returns once every node has acted on a new grant, or has no lease. */
  public void awaitNodes() {
    link.call(Request.AWAIT_NODES, out -> out.writeBoolean(false));
  }

  /** As {@link #awaitNodes}, for those that serve clients. */
  public void awaitAggregators() {
    link.call(Request.AWAIT_NODES, out -> out.writeBoolean(true));
  }

  public ClusterView view() {
    return ClusterView.read(link.call(Request.VIEW, _ -> {}));
  }
}
