# promtool test rules operator.yaml
# Each case has series that must not fire beside those that must.
rule_files: [../teraleaf-operator/alerts/operator.yaml]
tests:
  - name: a standby that never takes over is no operator
    interval: 1m
    input_series:
      - {series: 'teraleaf_operator_leader{job="teraleaf-operator", pod="first"}', values: 1x14 stale}
      - {series: 'teraleaf_operator_leader{job="teraleaf-operator", pod="standby"}', values: 0x30}
      - {series: 'teraleaf_operator_leader{job="another-release"}', values: 1x30}
    alert_rule_test:
      - {alertname: TeraleafOperatorDown, eval_time: 24m}
      - alertname: TeraleafOperatorDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No Teraleaf operator is at work.}

  - name: one failed reconcile passes
    interval: 1m
    input_series:
      - {series: 'teraleaf_operator_reconciles_total{job="teraleaf-operator", kind="TeraleafCluster", outcome="error"}', values: 0+2x20}
      - {series: 'teraleaf_operator_reconciles_total{job="teraleaf-operator", kind="TeraleafBackup", outcome="error"}', values: 0x13 1x6}
      - {series: 'teraleaf_operator_reconciles_total{job="teraleaf-operator", kind="TeraleafBackup", outcome="ok"}', values: 0+2x20}
    alert_rule_test:
      - alertname: TeraleafReconcilesFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, kind: TeraleafCluster}
            exp_annotations: {summary: The operator keeps failing to reconcile a TeraleafCluster resource.}

  - name: conditions, through a change of the operator's pod
    interval: 1m
    input_series:
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", pod="first", teraleaf_cluster="bad", condition="Ready"}', values: 0x4 stale}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", pod="second", teraleaf_cluster="bad", condition="Ready"}', values: _x5 0x175}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="bad", condition="Degraded"}', values: 1x180}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="bad", condition="Progressing"}', values: 1x180}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="bad", condition="NumaAligned"}', values: 0x180}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="good", condition="Ready"}', values: 0x1 1x178}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="good", condition="Degraded"}', values: 0x180}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="good", condition="Progressing"}', values: 0x119 1x60}
      - {series: 'teraleaf_operator_cluster_condition{job="teraleaf-operator", teraleaf_cluster="good", condition="NumaAligned"}', values: 0x1 1x178}
    alert_rule_test:
      - {alertname: TeraleafClusterNotReady, eval_time: 9m}
      - alertname: TeraleafClusterNotReady
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, teraleaf_cluster: bad}
            exp_annotations: {summary: The cluster bad is not Ready.}
      - alertname: TeraleafClusterDegraded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: bad}
            exp_annotations: {summary: The cluster bad is Degraded.}
      - alertname: TeraleafNumaMisaligned
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: bad}
            exp_annotations: {summary: Leaves of bad lack the NUMA placement that it asks for.}
      - alertname: TeraleafChangeStalled
        eval_time: 3h
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: bad}
            exp_annotations: {summary: The cluster bad has been Progressing for three hours.}

  - name: a failed run names its resource
    interval: 1m
    input_series:
      - {series: 'teraleaf_operator_run_failed{job="teraleaf-operator", kind="TeraleafBackup", name="nightly"}', values: 1x10}
      - {series: 'teraleaf_operator_run_failed{job="teraleaf-operator", kind="IndexMaintenance", name="nightly"}', values: 0x10}
    alert_rule_test:
      - alertname: TeraleafRunFailed
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, kind: TeraleafBackup, name: nightly}
            exp_annotations: {summary: The last run of TeraleafBackup nightly has failed.}
