package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.Backups;
import io.teraleaf.cluster.index.IndexBuilds;
import io.teraleaf.execution.Executor;
import io.teraleaf.server.admission.QueryQueue;
import io.teraleaf.server.information.InformationSchema;
import io.teraleaf.server.metrics.BackupMetrics;
import io.teraleaf.server.metrics.StatementMetrics;
import io.teraleaf.server.process.ClusterProcesses;
import io.teraleaf.server.process.ProcessList;
import io.teraleaf.server.workload.Workload;
import io.teraleaf.server.write.Writes;
import io.teraleaf.sql.Planner;
import java.time.InstantSource;

/** What all sessions of a node share. */
public record Services(
    Aggregator aggregator,
    Planner planner,
    Executor executor,
    Writes writes,
    IndexBuilds indexBuilds,
    Backups backups,
    InformationSchema information,
    StatementMetrics metrics,
    BackupMetrics backupMetrics,
    ProcessList processes,
    ClusterProcesses clusterProcesses,
    PreparedQuota prepared,
    QueryQueue queue,
    Workload workload,
    InstantSource wallClock) {}
