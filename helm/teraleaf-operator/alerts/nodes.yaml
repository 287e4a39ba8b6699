# Alerts on the metrics of aggregators and leaves. docs/monitoring.md has a runbook entry for each.
# Every selector has teraleaf_cluster!="", which the chart narrows to the namespace that it watches.
groups:
  - name: teraleaf-availability
    rules:
      - alert: TeraleafNoLeader
        expr: |
          count by (namespace, teraleaf_cluster) (up{teraleaf_cluster!=""})
          unless on (namespace, teraleaf_cluster) teraleaf_lease_held{teraleaf_cluster!=""} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No aggregator of {{ $labels.teraleaf_cluster }} can serve statements.

      # An aggregator without a lease has an old catalog, so its figures are left out.
      - alert: TeraleafPartitionsUnavailable
        expr: |
          max by (namespace, teraleaf_cluster) (
            sum without (state) (teraleaf_cluster_partitions{teraleaf_cluster!="", state=~"unavailable|read_only"})
            and teraleaf_lease_held{teraleaf_cluster!=""} == 1
          ) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.teraleaf_cluster }} take no writes."

      - alert: TeraleafPartitionsUnderReplicated
        expr: |
          max by (namespace, teraleaf_cluster) (
            teraleaf_cluster_partitions{teraleaf_cluster!="", state="under_replicated"}
            and ignoring (state) teraleaf_lease_held{teraleaf_cluster!=""} == 1
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.teraleaf_cluster }} lack a copy in sync."

      - alert: TeraleafNodesOffline
        expr: |
          max by (namespace, teraleaf_cluster) (
            teraleaf_leaves{teraleaf_cluster!="", state="offline"} + teraleaf_aggregators{teraleaf_cluster!="", state="offline"}
            and ignoring (state) teraleaf_lease_held{teraleaf_cluster!=""} == 1
          ) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} nodes of {{ $labels.teraleaf_cluster }} are offline."

      # A node that is still recovering has no teraleaf_ready at all.
      - alert: TeraleafNodeNotReady
        expr: up{teraleaf_cluster!=""} unless teraleaf_ready{teraleaf_cluster!=""} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready, or cannot be scraped."

      # Changes of the counter, since one failure adds as much as the leaf had primaries.
      - alert: TeraleafRepeatedFailovers
        expr: |
          max by (namespace, teraleaf_cluster) (
            changes(teraleaf_primary_changes_total{teraleaf_cluster!="", cause="failover"}[1h])
          ) >= 4
        labels: {severity: warning}
        annotations:
          summary: Partitions of {{ $labels.teraleaf_cluster }} have failed over {{ $value }} times in an hour.

      - alert: TeraleafCertificateExpiring
        expr: teraleaf_node_tls_expiry_timestamp_seconds{teraleaf_cluster!=""} - time() < 7 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The certificate of {{ $labels.instance }} has {{ $value | humanizeDuration }} left.

      - alert: TeraleafCertificateRejected
        expr: teraleaf_node_tls_reload_failed{teraleaf_cluster!=""} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its new TLS files, and would not start with them."

  - name: teraleaf-statements
    rules:
      - alert: TeraleafStatementsFailing
        expr: |
          sum by (namespace, teraleaf_cluster, cause) (
            rate(teraleaf_statement_errors_total{teraleaf_cluster!="", cause=~"unavailable|overload|memory"}[5m])
          )
          / ignoring (cause) group_left
          sum by (namespace, teraleaf_cluster) (rate(teraleaf_statements_total{teraleaf_cluster!=""}[5m]))
          > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the statements on {{ $labels.teraleaf_cluster }} fail: {{ $labels.cause }}."

      - alert: TeraleafServerErrors
        expr: |
          sum by (namespace, teraleaf_cluster, cause) (
            increase(teraleaf_statement_errors_total{teraleaf_cluster!="", cause=~"storage|internal"}[15m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: Statements on {{ $labels.teraleaf_cluster }} have met {{ $labels.cause }} errors.

      - alert: TeraleafConnectionsRefused
        expr: increase(teraleaf_connections_refused_total{teraleaf_cluster!=""}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has turned clients away at its limit of connections."

  - name: teraleaf-storage
    rules:
      - alert: TeraleafDiskAlmostFull
        expr: teraleaf_disk_available_bytes{teraleaf_cluster!=""} / teraleaf_disk_size_bytes{teraleaf_cluster!=""} < 0.05
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The disk of {{ $labels.instance }} has {{ $value | humanizePercentage }} free.

      - alert: TeraleafDiskFillingUp
        expr: |
          teraleaf_disk_available_bytes{teraleaf_cluster!=""} / teraleaf_disk_size_bytes{teraleaf_cluster!=""} < 0.15
          or (
            teraleaf_disk_available_bytes{teraleaf_cluster!=""} / teraleaf_disk_size_bytes{teraleaf_cluster!=""} < 0.4
            and predict_linear(teraleaf_disk_available_bytes{teraleaf_cluster!=""}[6h], 86400) < 0
          )
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The disk of {{ $labels.instance }} is filling up.

      - alert: TeraleafCopyDamaged
        expr: teraleaf_copies{teraleaf_cluster!="", state="damaged"} > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} damaged copies that have not been rebuilt."

      - alert: TeraleafUpkeepFailing
        expr: increase(teraleaf_background_failures_total{teraleaf_cluster!=""}[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Flushes, merges or checkpoints keep failing on {{ $labels.instance }}.

      - alert: TeraleafSlowLogSyncs
        expr: |
          rate(teraleaf_log_sync_seconds_total{teraleaf_cluster!=""}[5m])
          / rate(teraleaf_log_syncs_total{teraleaf_cluster!=""}[5m]) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A log sync takes {{ $value | humanizeDuration }} on {{ $labels.instance }}.

      - alert: TeraleafRowstoreAlmostFull
        expr: |
          teraleaf_memory_used_bytes{teraleaf_cluster!="", budget="rowstore"}
          / teraleaf_memory_limit_bytes{teraleaf_cluster!="", budget="rowstore"} > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Rowstore tables take {{ $value | humanizePercentage }} of their memory on {{ $labels.instance }}.

      - alert: TeraleafIndexBehind
        expr: max by (namespace, teraleaf_cluster, database, table, index) (teraleaf_index_rows_pending{teraleaf_cluster!=""}) > 0
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: Index {{ $labels.index }} of {{ $labels.database }}.{{ $labels.table }} has been short of its target for a day.
