package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leaf.Leaf;

/** One unbroken contact with a leaf. */
public record Member(NodeEntry entry, Leaf leaf) {}
