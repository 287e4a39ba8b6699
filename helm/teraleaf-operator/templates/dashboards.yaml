{{- $settings := .Values.monitoring.dashboards }}
{{- if $settings.enabled }}
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "teraleaf-operator.name" $ }}-dashboard-{{ base $path | trimSuffix ".json" }}
  namespace: {{ $settings.namespace | default $.Release.Namespace | quote }}
  labels: {{- merge (include "teraleaf-operator.labels" $ | fromYaml) $settings.labels | toYaml | nindent 4 }}
  {{- with $settings.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  # The sidecar writes the keys of all ConfigMaps into one folder.
  teraleaf-{{ base $path }}: |{{ $.Files.Get $path | trim | nindent 4 }}
{{- end }}
{{- end }}
