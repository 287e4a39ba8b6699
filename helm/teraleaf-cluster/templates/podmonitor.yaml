{{- $settings := .Values.monitoring.podMonitor }}
{{- if $settings.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "teraleaf-cluster.name" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "teraleaf-cluster.labels" . | fromYaml) $settings.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: teraleaf
      app.kubernetes.io/instance: {{ include "teraleaf-cluster.name" . | quote }}
  podMetricsEndpoints:
    - port: http
      {{- with $settings.interval }}
      interval: {{ . }}
      {{- end }}
      # The labels that the alerts and dashboards of the operator's chart go by.
      relabelings:
        - {action: replace, targetLabel: teraleaf_cluster, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance]}
        - {action: replace, targetLabel: role, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}
