# Survives the loss of any one host or zone. Each leaf has a host to itself.
apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: production
spec:
  copies: 2
  downtimePolicy: Wait
  aggregators:
    count: 3
    resources:
      requests: {cpu: "4", memory: 8Gi}
      limits: {memory: 8Gi}
    storage: {size: 10Gi, storageClassName: fast}
    scheduling:
      topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
  leaves:
    count: 6
    resources:
      requests: {cpu: "16", memory: 64Gi}
      limits: {cpu: "16", memory: 64Gi}
    storage: {size: 1Ti, storageClassName: fast}
    scheduling:
      topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: production
                  app.kubernetes.io/component: leaf
  settings:
    heapPercent: 40
    redundancyDelay: 15m
