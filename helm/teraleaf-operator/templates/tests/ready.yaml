apiVersion: v1
kind: Pod
metadata:
  name: {{ include "teraleaf-operator.name" . }}-test
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 120
  automountServiceAccountToken: false
  {{- range $field, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" }}
  {{- if $value }}
  {{ $field }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  containers:
    - name: test
      image: {{ include "teraleaf-operator.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      securityContext: {{- include "teraleaf-operator.securityContext" . | nindent 8 }}
      command:
        - bash
        - -c
        - |
          is_ready() (
            exec 3<>"/dev/tcp/$1/8080" &&
              printf 'GET /health/ready HTTP/1.0\r\n\r\n' >&3 &&
              read -r -t 10 _ status _ <&3 &&
              [[ $status == 200 ]]
          )
          until is_ready "$0"; do sleep 1; done
          echo "$0 is ready."
        - {{ include "teraleaf-operator.name" . }}
