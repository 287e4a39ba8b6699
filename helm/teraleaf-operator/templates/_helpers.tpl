{{- define "teraleaf-operator.name" -}}
{{- if contains .Chart.Name .Release.Name -}}
{{ .Release.Name }}
{{- else -}}
{{ printf "%s-%s" .Release.Name .Chart.Name | trunc 58 | trimSuffix "-" }}
{{- end -}}
{{- end }}

{{/* For objects that lie outside the release's namespace, where another release may have its own. */}}
{{- define "teraleaf-operator.qualifiedName" -}}
{{ .Release.Namespace }}:{{ include "teraleaf-operator.name" . }}
{{- end }}

{{- define "teraleaf-operator.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "teraleaf-operator.labels" -}}
{{ include "teraleaf-operator.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The job label of its metrics, by which its alerts tell it from other releases. */}}
{{- define "teraleaf-operator.job" -}}
{{ .Release.Namespace }}/{{ include "teraleaf-operator.name" . }}
{{- end }}

{{- define "teraleaf-operator.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* What the Pod Security level "restricted" asks of a container. */}}
{{- define "teraleaf-operator.securityContext" -}}
runAsNonRoot: true
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* A role and its binding to the operator. Without a namespace they hold in the whole cluster. */}}
{{- define "teraleaf-operator.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := printf "%s:%s" (include "teraleaf-operator.qualifiedName" .root) .purpose }}
{{- $metadata := dict "name" $name "labels" (include "teraleaf-operator.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- include (print "teraleaf-operator.rules." .purpose) .root | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "teraleaf-operator.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
