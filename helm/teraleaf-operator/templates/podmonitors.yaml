{{- $settings := .Values.monitoring.podMonitor }}
{{- $labels := merge (include "teraleaf-operator.labels" . | fromYaml) $settings.labels }}
{{- if $settings.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "teraleaf-operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "teraleaf-operator.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      {{- with $settings.interval }}
      interval: {{ . }}
      {{- end }}
      # The namespace of a cluster's condition or of a run is the resource's, not the operator's.
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "teraleaf-operator.job" . | quote }}}
{{- if $settings.clusters }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "teraleaf-operator.name" . }}-nodes
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  namespaceSelector:
    {{- with .Values.watchNamespace }}
    matchNames: [{{ quote . }}]
    {{- else }}
    any: true
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: teraleaf
  podMetricsEndpoints:
    - port: http
      {{- with $settings.interval }}
      interval: {{ . }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: teraleaf_cluster, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance]}
        - {action: replace, targetLabel: role, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]}
        # A node keeps its pod's name through restarts, and not its address.
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}
{{- end }}
