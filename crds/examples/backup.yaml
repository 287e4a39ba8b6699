# All databases each night, kept for two weeks. The cluster needs spec.s3, as in restore.yaml.
apiVersion: teraleaf.io/v1alpha1
kind: TeraleafBackup
metadata:
  name: nightly
spec:
  cluster: minimal
  location: s3://vault/minimal
  schedule: "30 1 * * *"
  retention: {keepLast: 3, keepFor: 14d}
