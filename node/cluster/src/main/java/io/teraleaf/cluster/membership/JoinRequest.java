package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Revision;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A leaf's introduction of itself.
 *
 * @param known the last catalog that it was sent; null if it has never joined
 */
public record JoinRequest(NodeEntry leaf, @Nullable KnownCatalog known) {
  public record KnownCatalog(UUID clusterId, Revision revision) {}

  public static JoinRequest of(NodeEntry leaf, Optional<Catalog> stored) {
    return new JoinRequest(
        leaf,
        stored
            .map(catalog -> new KnownCatalog(catalog.clusterId(), catalog.revision()))
            .orElse(null));
  }

  void write(ByteWriter out) {
    leaf.write(out);
    out.writeBoolean(known != null);
    if (known != null) {
      Ids.write(out, known.clusterId());
      known.revision().write(out);
    }
  }

  static JoinRequest read(ByteReader in, String callingHost) {
    NodeEntry leaf = NodeEntry.read(in);
    return new JoinRequest(
        leaf.withAddress(leaf.address().seenFrom(callingHost)),
        in.readBoolean() ? new KnownCatalog(Ids.read(in), Revision.read(in)) : null);
  }

  /** Refuses a leaf whose data this catalog does not describe, since joining would delete it. */
  void checkAgainst(Catalog catalog) {
    if (known == null) {
      return;
    }
    if (!known.clusterId().equals(catalog.clusterId())) {
      throw refusal(
          "its data folder belongs to cluster %s, and this is cluster %s"
              .formatted(known.clusterId(), catalog.clusterId()));
    }
    if (!catalog.includes(known.revision())) {
      throw refusal(
          "it knows catalog version %d, which the aggregator's catalog does not descend from;"
                  .formatted(known.revision().version())
              + " the aggregator's data folder seems to be an old copy");
    }
  }

  SqlException refusal(String reason) {
    return new SqlException(
        ErrorCode.ACCESS_DENIED, "Leaf " + leaf.address() + " may not join: " + reason);
  }
}
