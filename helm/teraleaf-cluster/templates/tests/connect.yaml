apiVersion: v1
kind: Pod
metadata:
  name: {{ include "teraleaf-cluster.name" . }}-test
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 240
  automountServiceAccountToken: false
  {{- with .Values.spec.imagePullSecrets }}
  imagePullSecrets: {{ toJson . }}
  {{- end }}
  containers:
    - name: test
      image: {{ coalesce .Values.test.image .Values.spec.image (print "localhost/teraleaf-node:" .Chart.AppVersion) | quote }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      command:
        - bash
        - -c
        - |
          # The Service leads only to aggregators that are in touch with the cluster's leader.
          # Their greeting ends with the name of the authentication method.
          greets() (
            exec 3<>"/dev/tcp/$1/3306" || exit
            while IFS= read -r -d '' -t 10 field <&3; do
              [[ $field != *_password ]] || exit 0
            done
            exit 1
          )
          until greets "$0"; do sleep 1; done
          echo "$0 answers MySQL clients."
        - {{ include "teraleaf-cluster.name" . | quote }}
