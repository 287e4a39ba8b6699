package io.teraleaf.sql.session;

import io.teraleaf.core.type.Collation;

/**
 * A database.
 *
 * @param collation of text columns that name none, in tables that name none
 */
public record DatabaseView(
    String name, int partitions, int replicas, int minInSync, Collation collation) {}
