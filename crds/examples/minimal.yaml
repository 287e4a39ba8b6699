apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: minimal
spec:
  aggregators:
    count: 1
  leaves:
    count: 2
