package io.teraleaf.sql.statement;

import io.teraleaf.core.type.Value;
import java.util.List;

/** A statement, perhaps shared with other runs, and this run's values for its parameters. */
public record PlannedStatement(Statement statement, List<Value> parameters, Digest digest) {}
