package io.teraleaf.server.node;

import io.prometheus.client.CollectorRegistry;
import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.Backups;
import io.teraleaf.cluster.index.IndexBuilds;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.cluster.transaction.CommitCounts;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.compiler.ExpressionEngine;
import io.teraleaf.execution.function.Functions;
import io.teraleaf.mysql.ListenerConfig;
import io.teraleaf.mysql.MySqlListener;
import io.teraleaf.mysql.handler.ClientTls;
import io.teraleaf.server.account.Logins;
import io.teraleaf.server.admission.QueryQueue;
import io.teraleaf.server.config.ClientTlsFiles;
import io.teraleaf.server.config.HostName;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Release;
import io.teraleaf.server.console.Console;
import io.teraleaf.server.information.IndexMetrics;
import io.teraleaf.server.information.InformationSchema;
import io.teraleaf.server.metrics.BackupMetrics;
import io.teraleaf.server.metrics.ClusterMetrics;
import io.teraleaf.server.metrics.Readings;
import io.teraleaf.server.metrics.StatementMetrics;
import io.teraleaf.server.process.ClusterProcesses;
import io.teraleaf.server.process.ProcessList;
import io.teraleaf.server.session.PreparedQuota;
import io.teraleaf.server.session.Services;
import io.teraleaf.server.session.Sessions;
import io.teraleaf.server.variable.SystemVariables;
import io.teraleaf.server.workload.Workload;
import io.teraleaf.server.write.SpoolFolder;
import io.teraleaf.server.write.Writes;
import io.teraleaf.sql.Planner;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The part of an aggregator that serves clients: the listener, the console and their sessions. */
final class SqlEndpoint implements AutoCloseable {
  private final Aggregator aggregator;
  private final Planner planner = new Planner(new Functions());
  private final ProcessList processes = new ProcessList();
  private final PreparedQuota prepared;
  private final QueryQueue queue;
  private final IndexBuilds indexBuilds;

  private final ClusterMetrics clusterMetrics;
  private final IndexMetrics indexMetrics;
  private final BackupMetrics backupMetrics = new BackupMetrics();
  private final Logins logins;
  private final Optional<NodeTls> tls;
  private final MySqlListener listener;
  private final Console console;

  SqlEndpoint(
      NodeConfig config,
      Aggregator aggregator,
      Backups backups,
      Executor executor,
      NodeMemory memory,
      CollectorRegistry metrics) {
    this.aggregator = aggregator;
    logins = new Logins(aggregator, config.secrets().rootPassword());
    tls = config.clientTls().map(files -> new NodeTls("client", files::read));
    boolean requiresTls = config.clientTls().filter(ClientTlsFiles::required).isPresent();
    Optional<ClientTls> offer =
        tls.map(kept -> new ClientTls(kept.certificates()::newServerEngine, requiresTls));
    prepared =
        new PreparedQuota(SystemVariables.MAX_PREPARED_STATEMENTS, memory.preparedStatements());
    Disk disk = new LocalDisk();
    Sequences sequences = aggregator.sequences();
    SpoolFolder spools = new SpoolFolder(disk, config.data().resolve("spool"));
    clusterMetrics = new ClusterMetrics(aggregator.directory());
    indexMetrics = new IndexMetrics(aggregator);
    indexBuilds = new IndexBuilds(aggregator);
    ClusterProcesses clusterProcesses = new ClusterProcesses(aggregator.directory(), processes);
    Workload workload = new Workload(aggregator.directory(), InstantSource.system());
    queue = new QueryQueue(() -> aggregator.catalog().globals());
    Services services =
        new Services(
            aggregator,
            planner,
            executor,
            new Writes(
                new ExpressionEngine()::prepare, config.processors().threads(), sequences, spools),
            indexBuilds,
            backups,
            new InformationSchema(aggregator, clusterProcesses, sequences, workload),
            new StatementMetrics(metrics),
            backupMetrics,
            processes,
            clusterProcesses,
            prepared,
            queue,
            workload,
            InstantSource.system());
    CompletableFuture<SystemVariables> variables = new CompletableFuture<>();
    Sessions sessions = new Sessions(services, variables::join, logins, offer);
    try {
      listener =
          MySqlListener.start(ListenerConfig.of(config.host(), config.ports().mysql()), sessions);
    } catch (RuntimeException e) {
      queue.close();
      tls.ifPresent(NodeTls::close);
      throw e;
    }
    variables.complete(
        new SystemVariables(
            Release.VERSION,
            ListenerConfig.of(config.host(), listener.port()),
            offer,
            HostName.orElse(config.host()),
            memory.defaultQueryLimitBytes(),
            config.slowLog(),
            () -> aggregator.catalog().globals()));
    try {
      console = new Console(config, sessions, logins, listener, tls.map(NodeTls::certificates));
    } catch (RuntimeException e) {
      listener.close();
      queue.close();
      tls.ifPresent(NodeTls::close);
      throw e;
    }
  }

  Console console() {
    return console;
  }

  int port() {
    return listener.port();
  }

  void read(Readings out) {
    out.gauge("connections", listener.openConnections(), "Open client connections.");
    out.counter("connections_accepted_total", listener.acceptedConnections(), "Clients greeted.");
    out.counter(
        "connections_refused_total", listener.refusedConnections(), "Clients over the limit.");
    out.counter("logins_failed_total", logins.failures(), "Logins with wrong credentials.");
    out.gauge("prepared_statements", prepared.count(), "Prepared statements that clients hold.");
    out.counters(
        "plan_cache_lookups_total",
        "result",
        Map.of("hit", planner.cacheHits(), "miss", planner.cacheMisses()),
        "Statements looked up in the plan cache.");

    tls.ifPresent(certificates -> certificates.read(out));
    queue.read(out);
    clusterMetrics.read(out);
    indexMetrics.read(out);
    backupMetrics.read(aggregator.directory().catalog(), out);

    CommitCounts commits = aggregator.commitCounts();
    out.counters(
        "write_transactions_total",
        "outcome",
        Map.of(
            "one_phase", commits.onePhase(),
            "two_phase", commits.twoPhase(),
            "rolled_back", commits.rolledBack(),
            "unknown", commits.unknown()),
        "Transactions that wrote rows and have ended.");
  }

  void drain(Duration limit) {
    long deadlineNanos = System.nanoTime() + limit.toNanos();
    console.dismiss();
    listener.drain(limit);
    console.awaitDismissed(deadlineNanos);
  }

  @Override
  public void close() {
    console.close();
    listener.close();
    tls.ifPresent(NodeTls::close);
    queue.close();
    indexBuilds.close();
  }
}
