package io.teraleaf.execution.window;

import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import io.teraleaf.sql.plan.Plan;

/** What one thread needs to compute a window over some of the partitions. */
record WindowRun(Plan.Window plan, QueryContext context, OperatorStats stats, SpillSpace space) {}
