{{- /* Helm never upgrades what lies in a chart's crds folder, so these are templates. */}}
{{- if .Values.crds.install }}
{{- $kept := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ merge ($.Files.Get $path | fromYaml) $kept | toYaml }}
{{- else }}
{{- fail "The chart's folder definitions is empty. It must be a link to crds/generated." }}
{{- end }}
{{- end }}
