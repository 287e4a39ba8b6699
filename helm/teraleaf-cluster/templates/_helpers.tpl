{{- define "teraleaf-cluster.name" -}}
{{ .Values.name | default .Release.Name }}
{{- end }}

{{- define "teraleaf-cluster.labels" -}}
app.kubernetes.io/name: teraleaf
app.kubernetes.io/instance: {{ include "teraleaf-cluster.name" . | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
