# A new cluster that starts from the newest backups of backup.yaml. First:
#   kubectl create secret generic s3-keys --from-literal=accessKey=... --from-literal=secretKey=...
apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: restored
spec:
  s3:
    region: eu-west-1
    secretName: s3-keys
  restore:
    location: s3://vault/minimal
