package io.teraleaf.cluster.settlement;

/**
 * What a leaf has done about commits in two phases since it started.
 *
 * @param settled the prepared transactions whose outcome it had to ask their homes for
 * @param forgotten the decisions that it could drop, because every partition had synced them
 */
public record ResolverCounts(long settled, long forgotten) {}
