package io.teraleaf.execution.query;

import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** The leaves, as one statement on an aggregator sees them. */
public interface Leaves {
  /** Starts a fragment on each leaf that holds its table. The caller closes the streams. */
  List<ResultStream> start(Plan fragment, QueryContext context);
}
