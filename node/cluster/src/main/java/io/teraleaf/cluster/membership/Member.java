package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leaf.Leaf;

/**
 * One unbroken contact with a leaf.
 *
 * @param joinedAt the leaf keeps the versions of rows that are needed to read from here on
 */
public record Member(NodeEntry entry, Leaf leaf, long joinedAt) {}
