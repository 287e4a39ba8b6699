package io.teraleaf.sql.statement;

import java.util.OptionalInt;

/** The numbers that a statement gives for a database. The cluster checks and completes them. */
public record DatabaseLayout(OptionalInt partitions, OptionalInt replicas, OptionalInt minInSync) {}
