# Alerts on the operator's metrics. docs/monitoring.md has a runbook entry for each.
# Every selector has job="teraleaf-operator", which the chart replaces with the job of its release.
groups:
  - name: teraleaf-operator
    rules:
      - alert: TeraleafOperatorDown
        expr: absent(teraleaf_operator_leader{job="teraleaf-operator"} == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No Teraleaf operator is at work.

      - alert: TeraleafReconcilesFailing
        expr: |
          sum by (kind) (rate(teraleaf_operator_reconciles_total{job="teraleaf-operator", outcome="error"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The operator keeps failing to reconcile a {{ $labels.kind }} resource.

      # These drop the operator's pod from the labels, so that its restart starts no wait anew.
      - alert: TeraleafClusterNotReady
        expr: |
          max by (namespace, teraleaf_cluster) (teraleaf_operator_cluster_condition{job="teraleaf-operator", condition="Ready"}) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The cluster {{ $labels.teraleaf_cluster }} is not Ready.

      - alert: TeraleafClusterDegraded
        expr: |
          max by (namespace, teraleaf_cluster) (teraleaf_operator_cluster_condition{job="teraleaf-operator", condition="Degraded"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ $labels.teraleaf_cluster }} is Degraded.

      - alert: TeraleafChangeStalled
        expr: |
          max by (namespace, teraleaf_cluster) (teraleaf_operator_cluster_condition{job="teraleaf-operator", condition="Progressing"}) == 1
        for: 3h
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ $labels.teraleaf_cluster }} has been Progressing for three hours.

      - alert: TeraleafNumaMisaligned
        expr: |
          max by (namespace, teraleaf_cluster) (teraleaf_operator_cluster_condition{job="teraleaf-operator", condition="NumaAligned"}) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Leaves of {{ $labels.teraleaf_cluster }} lack the NUMA placement that it asks for.

      - alert: TeraleafRunFailed
        expr: max by (namespace, teraleaf_cluster, kind, name) (teraleaf_operator_run_failed{job="teraleaf-operator"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The last run of {{ $labels.kind }} {{ $labels.name }} has failed.

      - alert: TeraleafRunOverdue
        expr: |
          time() - max by (namespace, teraleaf_cluster, kind, name) (teraleaf_operator_run_next_timestamp_seconds{job="teraleaf-operator"})
          > 12 * 3600
        labels: {severity: warning}
        annotations:
          summary: A run of {{ $labels.kind }} {{ $labels.name }} was due {{ $value | humanizeDuration }} ago, and has not ended.
