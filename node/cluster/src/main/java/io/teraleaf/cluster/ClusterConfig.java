package io.teraleaf.cluster;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.util.List;

/**
 * The settings of a node.
 *
 * @param bind where it listens for other nodes; port 0 picks a free one
 * @param join where a leaf looks for the aggregator
 * @param secret the cluster secret, or an empty string
 * @param cores how many partitions of a new database a leaf counts for
 * @param storageMemory what a leaf's buffered and uncommitted rows are charged to
 * @param rowstoreMemory what a leaf's rowstore tables are charged to
 */
public record ClusterConfig(
    Path folder,
    Role role,
    Address bind,
    List<Address> join,
    String secret,
    int cores,
    StorageOptions storage,
    MemoryBudget storageMemory,
    MemoryBudget rowstoreMemory) {
  public ClusterConfig {
    if (role == Role.LEAF && join.isEmpty()) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS, "A leaf needs --join with the aggregator's HOST:NODE_PORT");
    }
    if (role != Role.LEAF && !join.isEmpty()) {
      throw SqlException.notSupported(
          "a second aggregator (only --role leaf can --join a cluster)");
    }
    join = List.copyOf(join);
  }

  @Override
  public String toString() {
    return role + " node in " + folder;
  }
}
