package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.membership.Member;

/** A partition that holds uncommitted rows, with the contact over which they were sent. */
record Participant(PartitionId partition, Member member) {
  Leaf leaf() {
    return member.leaf();
  }
}
