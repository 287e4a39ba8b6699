package io.teraleaf.server.session;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.Value;
import io.teraleaf.mysql.handler.Exchange;
import java.util.List;

/** One run of a statement: its parameters, where its warnings go, and the way to its client. */
record Request(List<Value> parameters, Warnings warnings, Exchange exchange) {}
