{{- $settings := .Values.monitoring.prometheusRule }}
{{- if $settings.enabled }}
{{- $nodes := .Files.Get "alerts/nodes.yaml" }}
{{- with .Values.watchNamespace }}
{{- $nodes = replace `teraleaf_cluster!=""` (printf `teraleaf_cluster!="", namespace=%q` .) $nodes }}
{{- end }}
{{- $job := printf "job=%q" (include "teraleaf-operator.job" .) }}
{{- $operator := .Files.Get "alerts/operator.yaml" | replace `job="teraleaf-operator"` $job }}
{{- $unknown := $settings.disabled }}
{{- $groups := list }}
{{- range $group := concat (fromYaml $nodes).groups (fromYaml $operator).groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- $unknown = without $unknown $rule.alert }}
    {{- with $settings.runbookUrl }}
      {{- $_ := set $rule.annotations "runbook_url" (print . "#" (lower $rule.alert)) }}
    {{- end }}
    {{- if not (has $rule.alert $settings.disabled) }}
      {{- $rules = append $rules $rule }}
    {{- end }}
  {{- end }}
  {{- $groups = append $groups (set $group "rules" $rules) }}
{{- end }}
{{- with $unknown }}
{{- fail (print "monitoring.prometheusRule.disabled names no alert: " (join ", " .)) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "teraleaf-operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "teraleaf-operator.labels" . | fromYaml) $settings.labels | toYaml | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
