{{- define "teraleaf-operator.rules.clusters" -}}
- apiGroups: [teraleaf.io]
  resources: [teraleafclusters, indexmaintenances, teraleafbackups]
  verbs: [get, list, watch]
- apiGroups: [teraleaf.io]
  resources: [teraleafclusters/status, indexmaintenances/status, teraleafbackups/status]
  verbs: [patch, update]
- apiGroups: [teraleaf.io]
  resources: [teraleafclusters/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [pods, persistentvolumeclaims]
  verbs: [get, list, watch, create, patch, delete]
# It deletes none of these. But OwnerReferencesPermissionEnforcement asks for that right of whoever
# changes an owner, as for a new deletionPolicy or to adopt what an orphaning deletion has left.
- apiGroups: [""]
  resources: [services, configmaps, secrets]
  verbs: [get, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, create, patch, delete]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}

{{- define "teraleaf-operator.rules.election" -}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "teraleaf-operator.name" . }}]
  verbs: [get, update, patch]
{{- end }}

{{- define "teraleaf-operator.rules.nodes" -}}
- apiGroups: [""]
  resources: [nodes]
  verbs: [get, list]
- apiGroups: [topology.node.k8s.io]
  resources: [noderesourcetopologies]
  verbs: [list]
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "teraleaf-operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "teraleaf-operator.labels" . | nindent 4 }}
{{ include "teraleaf-operator.grant" (dict "root" . "purpose" "clusters" "namespace" .Values.watchNamespace) }}
{{ include "teraleaf-operator.grant" (dict "root" . "purpose" "election" "namespace" .Release.Namespace) }}
{{- if .Values.rbac.readNodes }}
{{ include "teraleaf-operator.grant" (dict "root" . "purpose" "nodes") }}
{{- end }}
