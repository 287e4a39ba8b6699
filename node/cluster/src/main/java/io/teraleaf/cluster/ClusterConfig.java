package io.teraleaf.cluster;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The settings of a node.
 *
 * @param bind where it listens for other nodes; port 0 picks a free one
 * @param advertise where others dial it, if not there
 * @param join where it looks for the cluster; an aggregator that has none founds one
 * @param secret the cluster secret, or an empty string
 * @param host the machine that it runs on, or empty if that is unknown, as {@code zone} may be
 * @param redundancyDelay how long a node may be offline before others get its copies and its vote
 * @param storageMemory what a leaf's buffered and uncommitted rows are charged to
 * @param rowstoreMemory what a leaf's rowstore tables are charged to
 */
public record ClusterConfig(
    Path folder,
    Role role,
    Address bind,
    Optional<Address> advertise,
    List<Address> join,
    String secret,
    String host,
    String zone,
    Processors processors,
    Duration redundancyDelay,
    StorageOptions storage,
    MemoryBudget storageMemory,
    MemoryBudget rowstoreMemory,
    Timing timing) {
  public ClusterConfig {
    if (role == Role.LEAF && join.isEmpty()) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS, "A leaf needs --join with an aggregator's HOST:NODE_PORT");
    }
    join = List.copyOf(join);
  }

  @Override
  public String toString() {
    return role + " node in " + folder;
  }
}
