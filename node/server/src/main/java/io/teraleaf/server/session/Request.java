package io.teraleaf.server.session;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Value;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.sql.session.Variable;
import java.util.List;

/**
 * One run of a statement: its parameters, where its warnings go, and the way to its client.
 *
 * @param using the variable for each question mark, if EXECUTE runs the statement
 */
record Request(List<Value> parameters, Warnings warnings, Exchange exchange, List<Variable> using) {
  Request(List<Value> parameters, Warnings warnings, Exchange exchange) {
    this(parameters, warnings, exchange, List.of());
  }
}
