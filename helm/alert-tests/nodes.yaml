# promtool test rules nodes.yaml
# Each case has series that must not fire beside those that must.
rule_files: [../teraleaf-operator/alerts/nodes.yaml]
tests:
  - name: one aggregator with a lease is enough, and a namesake elsewhere is not
    interval: 1m
    input_series:
      - {series: 'up{namespace="shop", teraleaf_cluster="c", instance="a0"}', values: 1x20}
      - {series: 'up{namespace="shop", teraleaf_cluster="c", instance="a1"}', values: 1x20}
      - {series: 'teraleaf_lease_held{namespace="shop", teraleaf_cluster="c", instance="a0"}', values: 0x20}
      - {series: 'teraleaf_lease_held{namespace="shop", teraleaf_cluster="c", instance="a1"}', values: 1x9 0x10}
      - {series: 'up{namespace="other", teraleaf_cluster="c", instance="a0"}', values: 1x20}
      - {series: 'teraleaf_lease_held{namespace="other", teraleaf_cluster="c", instance="a0"}', values: 1x20}
      - {series: 'up{job="something-else"}', values: 0x20}
    alert_rule_test:
      - {alertname: TeraleafNoLeader, eval_time: 11m}
      - alertname: TeraleafNoLeader
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, teraleaf_cluster: c}
            exp_annotations: {summary: No aggregator of c can serve statements.}

  - name: leaves without any aggregator have no leader
    interval: 1m
    input_series:
      - {series: 'up{teraleaf_cluster="c", instance="l0"}', values: 1x5}
    alert_rule_test:
      - alertname: TeraleafNoLeader
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, teraleaf_cluster: c}
            exp_annotations: {summary: No aggregator of c can serve statements.}

  - name: the cluster's state is taken from aggregators with a lease
    interval: 1m
    input_series:
      - {series: 'teraleaf_lease_held{teraleaf_cluster="c", instance="a0"}', values: 1x40}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="a0", state="unavailable"}', values: 0 4 0x17 2x20}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="a0", state="read_only"}', values: 0x19 1x20}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="a0", state="under_replicated"}', values: 0x19 5x20}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="a0", state="healthy"}', values: 8x19 0x20}
      - {series: 'teraleaf_leaves{teraleaf_cluster="c", instance="a0", state="offline"}', values: 0x19 2x20}
      - {series: 'teraleaf_aggregators{teraleaf_cluster="c", instance="a0", state="offline"}', values: 0x19 1x20}
      - {series: 'teraleaf_lease_held{teraleaf_cluster="c", instance="cut-off"}', values: 0x40}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="cut-off", state="unavailable"}', values: 9x40}
      - {series: 'teraleaf_cluster_partitions{teraleaf_cluster="c", instance="cut-off", state="under_replicated"}', values: 9x40}
      - {series: 'teraleaf_leaves{teraleaf_cluster="c", instance="cut-off", state="offline"}', values: 9x40}
      - {series: 'teraleaf_aggregators{teraleaf_cluster="c", instance="cut-off", state="offline"}', values: 0x40}
    alert_rule_test:
      - {alertname: TeraleafPartitionsUnavailable, eval_time: 1m}
      - {alertname: TeraleafPartitionsUnavailable, eval_time: 19m}
      - alertname: TeraleafPartitionsUnavailable
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: critical, teraleaf_cluster: c}
            exp_annotations: {summary: 3 partitions of c take no writes.}
      - {alertname: TeraleafNodesOffline, eval_time: 29m}
      - alertname: TeraleafNodesOffline
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c}
            exp_annotations: {summary: 3 nodes of c are offline.}
      - {alertname: TeraleafPartitionsUnderReplicated, eval_time: 34m}
      - alertname: TeraleafPartitionsUnderReplicated
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c}
            exp_annotations: {summary: 5 partitions of c lack a copy in sync.}

  - name: a node that is down, then recovers and then cannot join is one alert
    interval: 1m
    input_series:
      - {series: 'up{teraleaf_cluster="c", instance="stuck"}', values: 0x3 1x10}
      - {series: 'teraleaf_ready{teraleaf_cluster="c", instance="stuck"}', values: _x7 0x7}
      - {series: 'up{teraleaf_cluster="c", instance="restarted"}', values: 0x3 1x10}
      - {series: 'teraleaf_ready{teraleaf_cluster="c", instance="restarted"}', values: _x7 1x7}
    alert_rule_test:
      - {alertname: TeraleafNodeNotReady, eval_time: 9m}
      - alertname: TeraleafNodeNotReady
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: stuck}
            exp_annotations: {summary: "stuck is not ready, or cannot be scraped."}

  - name: one large failover and a rolling restart are not repeated failovers
    interval: 1m
    input_series:
      - {series: 'teraleaf_primary_changes_total{teraleaf_cluster="c", cause="failover"}', values: 0x9 28x9 29x9 30x9 31x9}
      - {series: 'teraleaf_primary_changes_total{teraleaf_cluster="c", cause="handover"}', values: 0+4x49}
    alert_rule_test:
      - {alertname: TeraleafRepeatedFailovers, eval_time: 39m}
      - alertname: TeraleafRepeatedFailovers
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c}
            exp_annotations: {summary: Partitions of c have failed over 4 times in an hour.}

  - name: certificates
    interval: 1m
    input_series:
      - {series: 'teraleaf_node_tls_expiry_timestamp_seconds{teraleaf_cluster="c", instance="old"}', values: 173400x10}
      - {series: 'teraleaf_node_tls_expiry_timestamp_seconds{teraleaf_cluster="c", instance="renewed"}', values: 173400x4 7776000x5}
      - {series: 'teraleaf_node_tls_reload_failed{teraleaf_cluster="c", instance="old"}', values: 1x10}
      - {series: 'teraleaf_node_tls_reload_failed{teraleaf_cluster="c", instance="renewed"}', values: 0x3 1 0x5}
    alert_rule_test:
      - alertname: TeraleafCertificateExpiring
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: old}
            exp_annotations: {summary: The certificate of old has 2d 0h 0m 0s left.}
      - alertname: TeraleafCertificateRejected
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: old}
            exp_annotations: {summary: "old cannot use its new TLS files, and would not start with them."}

  - name: only errors that are the server's count
    interval: 1m
    input_series:
      - {series: 'teraleaf_statements_total{teraleaf_cluster="c", outcome="ok"}', values: 0+745x40}
      - {series: 'teraleaf_statements_total{teraleaf_cluster="c", outcome="error"}', values: 0+255x40}
      - {series: 'teraleaf_statement_errors_total{teraleaf_cluster="c", cause="client"}', values: 0+200x40}
      - {series: 'teraleaf_statement_errors_total{teraleaf_cluster="c", cause="memory"}', values: 0+50x40}
      - {series: 'teraleaf_statement_errors_total{teraleaf_cluster="c", cause="unavailable"}', values: 0+5x40}
      - {series: 'teraleaf_statement_errors_total{teraleaf_cluster="c", cause="internal"}', values: 0x9 1x30}
      - {series: 'teraleaf_statements_total{teraleaf_cluster="idle", outcome="ok"}', values: 7x40}
      - {series: 'teraleaf_statement_errors_total{teraleaf_cluster="idle", cause="memory"}', values: 7x40}
    alert_rule_test:
      - {alertname: TeraleafStatementsFailing, eval_time: 9m}
      - alertname: TeraleafStatementsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, cause: memory}
            exp_annotations: {summary: "5% of the statements on c fail: memory."}
      - {alertname: TeraleafServerErrors, eval_time: 9m}
      - alertname: TeraleafServerErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, cause: internal}
            exp_annotations: {summary: Statements on c have met internal errors.}
      - {alertname: TeraleafServerErrors, eval_time: 30m}

  - name: a restart's reset of a counter refuses nobody
    interval: 1m
    input_series:
      - {series: 'teraleaf_connections_refused_total{teraleaf_cluster="c", instance="full"}', values: 0x4 3x5}
      - {series: 'teraleaf_connections_refused_total{teraleaf_cluster="c", instance="restarted"}', values: 9x4 0x5}
    alert_rule_test:
      - alertname: TeraleafConnectionsRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: full}
            exp_annotations: {summary: full has turned clients away at its limit of connections.}

  - name: disks that are full, nearly so, or will be within a day
    interval: 1m
    input_series:
      - {series: 'teraleaf_disk_size_bytes{teraleaf_cluster="c", instance="full"}', values: 1000x40}
      - {series: 'teraleaf_disk_available_bytes{teraleaf_cluster="c", instance="full"}', values: 40x40}
      - {series: 'teraleaf_disk_size_bytes{teraleaf_cluster="c", instance="growing"}', values: 1000x40}
      - {series: 'teraleaf_disk_available_bytes{teraleaf_cluster="c", instance="growing"}', values: 390-1x40}
      - {series: 'teraleaf_disk_size_bytes{teraleaf_cluster="c", instance="steady"}', values: 1000x40}
      - {series: 'teraleaf_disk_available_bytes{teraleaf_cluster="c", instance="steady"}', values: 200x40}
      - {series: 'teraleaf_disk_size_bytes{teraleaf_cluster="c", instance="first-load"}', values: 1000x40}
      - {series: 'teraleaf_disk_available_bytes{teraleaf_cluster="c", instance="first-load"}', values: 990-5x40}
    alert_rule_test:
      - alertname: TeraleafDiskAlmostFull
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, teraleaf_cluster: c, instance: full}
            exp_annotations: {summary: The disk of full has 4% free.}
      - {alertname: TeraleafDiskFillingUp, eval_time: 29m}
      - alertname: TeraleafDiskFillingUp
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: full}
            exp_annotations: {summary: The disk of full is filling up.}
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: growing}
            exp_annotations: {summary: The disk of growing is filling up.}

  - name: damage that is mended and a single failure pass
    interval: 1m
    input_series:
      - {series: 'teraleaf_copies{teraleaf_cluster="c", instance="bad", state="damaged"}', values: 2x30}
      - {series: 'teraleaf_copies{teraleaf_cluster="c", instance="good", state="damaged"}', values: 1x4 0x25}
      - {series: 'teraleaf_copies{teraleaf_cluster="c", instance="good", state="primary"}', values: 4x30}
      - {series: 'teraleaf_background_failures_total{teraleaf_cluster="c", instance="bad"}', values: 0+1x30}
      - {series: 'teraleaf_background_failures_total{teraleaf_cluster="c", instance="good"}', values: 0 1x29}
    alert_rule_test:
      - alertname: TeraleafCopyDamaged
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, teraleaf_cluster: c, instance: bad, state: damaged}
            exp_annotations: {summary: bad has 2 damaged copies that have not been rebuilt.}
      - {alertname: TeraleafUpkeepFailing, eval_time: 10m}
      - alertname: TeraleafUpkeepFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: bad}
            exp_annotations: {summary: "Flushes, merges or checkpoints keep failing on bad."}

  - name: a busy disk and an idle one are not slow
    interval: 1m
    input_series:
      - {series: 'teraleaf_log_syncs_total{teraleaf_cluster="c", instance="slow"}', values: 0+100x20}
      - {series: 'teraleaf_log_sync_seconds_total{teraleaf_cluster="c", instance="slow"}', values: 0+25x20}
      - {series: 'teraleaf_log_syncs_total{teraleaf_cluster="c", instance="busy"}', values: 0+60000x20}
      - {series: 'teraleaf_log_sync_seconds_total{teraleaf_cluster="c", instance="busy"}', values: 0+55x20}
      - {series: 'teraleaf_log_syncs_total{teraleaf_cluster="c", instance="idle"}', values: 1x20}
      - {series: 'teraleaf_log_sync_seconds_total{teraleaf_cluster="c", instance="idle"}', values: 1x20}
    alert_rule_test:
      - alertname: TeraleafSlowLogSyncs
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: slow}
            exp_annotations: {summary: A log sync takes 250ms on slow.}

  - name: an aggregator has no rowstore budget, and other budgets may be full
    interval: 1m
    input_series:
      - {series: 'teraleaf_memory_used_bytes{teraleaf_cluster="c", instance="l0", budget="rowstore"}', values: 95x10}
      - {series: 'teraleaf_memory_limit_bytes{teraleaf_cluster="c", instance="l0", budget="rowstore"}', values: 100x10}
      - {series: 'teraleaf_memory_used_bytes{teraleaf_cluster="c", instance="l0", budget="storage"}', values: 99x10}
      - {series: 'teraleaf_memory_limit_bytes{teraleaf_cluster="c", instance="l0", budget="storage"}', values: 100x10}
      - {series: 'teraleaf_memory_used_bytes{teraleaf_cluster="c", instance="a0", budget="rowstore"}', values: 0x10}
      - {series: 'teraleaf_memory_limit_bytes{teraleaf_cluster="c", instance="a0", budget="rowstore"}', values: 0x10}
    alert_rule_test:
      - alertname: TeraleafRowstoreAlmostFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, instance: l0, budget: rowstore}
            exp_annotations: {summary: Rowstore tables take 95% of their memory on l0.}
