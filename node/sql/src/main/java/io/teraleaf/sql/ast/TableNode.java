package io.teraleaf.sql.ast;

import org.jspecify.annotations.Nullable;

/** The name of a table, in the current database unless it names one. */
public record TableNode(@Nullable String database, String name) {}
