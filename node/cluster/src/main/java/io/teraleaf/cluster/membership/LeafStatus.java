package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.transport.Address;
import java.util.UUID;

/** A row of SHOW LEAVES. The address is the one with which the leaf last joined. */
public record LeafStatus(UUID id, Address address, boolean online, int cores, int partitions) {}
