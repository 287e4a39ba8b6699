apiVersion: v1
kind: Service
metadata:
  name: {{ include "teraleaf-operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "teraleaf-operator.labels" . | nindent 4 }}
spec:
  selector: {{- include "teraleaf-operator.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
