apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: {{ include "teraleaf-cluster.name" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "teraleaf-cluster.labels" . | fromYaml) .Values.labels | toYaml | nindent 4 }}
  {{- with .Values.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- toYaml .Values.spec | nindent 2 }}
