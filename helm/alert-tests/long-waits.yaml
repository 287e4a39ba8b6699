# promtool test rules long-waits.yaml
# Alerts that wait for many hours, which would be slow to evaluate by the minute.
rule_files: [../teraleaf-operator/alerts/nodes.yaml, ../teraleaf-operator/alerts/operator.yaml]
evaluation_interval: 1h
tests:
  - name: an index that is built within the day is not behind
    interval: 1h
    input_series:
      - {series: 'teraleaf_index_rows_pending{teraleaf_cluster="c", database="d", table="t", index="late", leaf="l0"}', values: 0x24}
      - {series: 'teraleaf_index_rows_pending{teraleaf_cluster="c", database="d", table="t", index="late", leaf="l1"}', values: 70x24}
      - {series: 'teraleaf_index_rows_pending{teraleaf_cluster="c", database="d", table="t", index="nightly", leaf="l0"}', values: 70 0x22 70}
    alert_rule_test:
      - {alertname: TeraleafIndexBehind, eval_time: 23h}
      - alertname: TeraleafIndexBehind
        eval_time: 24h
        exp_alerts:
          - exp_labels: {severity: warning, teraleaf_cluster: c, database: d, table: t, index: late}
            exp_annotations: {summary: Index late of d.t has been short of its target for a day.}

  - name: a run that has ended is due again tomorrow
    interval: 1h
    input_series:
      - {series: 'teraleaf_operator_run_next_timestamp_seconds{job="teraleaf-operator", kind="TeraleafBackup", name="nightly"}', values: 0 86400x12}
      - {series: 'teraleaf_operator_run_next_timestamp_seconds{job="teraleaf-operator", kind="IndexMaintenance", name="nightly"}', values: 0x13}
    alert_rule_test:
      - {alertname: TeraleafRunOverdue, eval_time: 12h}
      - alertname: TeraleafRunOverdue
        eval_time: 13h
        exp_alerts:
          - exp_labels: {severity: warning, kind: IndexMaintenance, name: nightly}
            exp_annotations: {summary: "A run of IndexMaintenance nightly was due 13h 0m 0s ago, and has not ended."}
