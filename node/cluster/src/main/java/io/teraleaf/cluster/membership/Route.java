package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Database;
import java.util.List;

/**
 * A database whose leaves are all online, with the contact for each of its partitions.
 *
 * @param database for its placement; its tables may be those of an older catalog
 * @param leaves each once, that of partition 0 first
 */
public record Route(Database database, List<Member> byPartition, List<Member> leaves) {
  public Member ownerOf(long shardHash) {
    return byPartition.get(database.partitionOf(shardHash));
  }

  boolean isIntact() {
    for (Member member : leaves) {
      if (!member.leaf().isReachable()) {
        return false;
      }
    }
    return true;
  }
}
