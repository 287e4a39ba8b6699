package io.teraleaf.cluster.identity;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's data folder.
 *
 * <pre>
 * identity     node id, role, and the cluster id once the node has one
 * catalog      the last that the node was sent; an aggregator keeps it for the nodes' addresses
 * consensus/   on an aggregator: its seat, with the original of the catalog
 * partitions/  on a leaf: a folder for each copy
 * </pre>
 *
 * The cluster id is stored only after a catalog, so from then on a missing catalog is damage.
 */
public final class NodeFolder {
  private static final FileFormat FORMAT = FileFormat.of("node identity", "TLID", 1);
  private static final String IDENTITY = "identity";
  private static final String CATALOG = "catalog";
  private static final String CONSENSUS = "consensus";
  private static final String PARTITIONS = "partitions";

  private final Disk disk;
  private final Path path;
  private final UUID nodeId;
  private final Role role;
  private volatile @Nullable UUID clusterId;

  private NodeFolder(Disk disk, Path path, UUID nodeId, Role role, @Nullable UUID clusterId) {
    this.disk = disk;
    this.path = path;
    this.nodeId = nodeId;
    this.role = role;
    this.clusterId = clusterId;
  }

  /** Reads the identity in a folder, or gives an empty folder a new one. */
  public static NodeFolder open(Disk disk, Path path, Role role) {
    Path file = path.resolve(IDENTITY);
    if (!disk.exists(file)) {
      if (Stream.of(CATALOG, CONSENSUS, PARTITIONS).map(path::resolve).anyMatch(disk::exists)) {
        throw SqlException.corruptFile(file, "it is missing from a folder that holds data");
      }
      disk.createDirectories(path);
      NodeFolder folder = new NodeFolder(disk, path, UUID.randomUUID(), role, null);
      folder.storeIdentity(null);
      return folder;
    }
    // A killed process may have left a rename that is visible but not yet durable.
    disk.syncDirectory(path);
    ByteReader in = FORMAT.readWhole(disk, file);
    UUID nodeId = Ids.read(in);
    Role storedRole = Role.valueOf(in.readString());
    if (storedRole != role) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS,
          "Folder '%s' belongs to a node with role '%s' and cannot be started with role '%s'"
              .formatted(path, storedRole, role));
    }
    return new NodeFolder(disk, path, nodeId, role, in.readBoolean() ? Ids.read(in) : null);
  }

  public Disk disk() {
    return disk;
  }

  public UUID nodeId() {
    return nodeId;
  }

  public Role role() {
    return role;
  }

  public Path partitions() {
    return path.resolve(PARTITIONS);
  }

  public Path consensus() {
    return path.resolve(CONSENSUS);
  }

  /** Empty until the node has stored a catalog. */
  public Optional<UUID> clusterId() {
    return Optional.ofNullable(clusterId);
  }

  /** Empty until the node has joined for the first time. */
  public Optional<Catalog> loadCatalog() {
    Path file = path.resolve(CATALOG);
    if (!disk.exists(file)) {
      if (clusterId != null) {
        throw SqlException.corruptFile(file, "it is missing");
      }
      return Optional.empty();
    }
    Catalog catalog = CatalogCodec.load(disk, file);
    if (clusterId != null && !catalog.clusterId().equals(clusterId)) {
      throw SqlException.corruptFile(
          file,
          "it belongs to cluster %s, and this node to cluster %s"
              .formatted(catalog.clusterId(), clusterId));
    }
    return Optional.of(catalog);
  }

  public void storeCatalog(Catalog catalog) {
    CatalogCodec.store(disk, path.resolve(CATALOG), catalog);
    if (clusterId == null) {
      storeIdentity(catalog.clusterId());
    }
  }

  private void storeIdentity(@Nullable UUID cluster) {
    FORMAT.writeWhole(
        disk,
        path.resolve(IDENTITY),
        out -> {
          Ids.write(out, nodeId);
          out.writeString(role.name());
          out.writeBoolean(cluster != null);
          if (cluster != null) {
            Ids.write(out, cluster);
          }
        });
    clusterId = cluster;
  }
}
