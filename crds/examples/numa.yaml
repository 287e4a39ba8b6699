# A leaf for each socket of eight hosts with two 28-core sockets: 448 partitions, each copy on
# another host. docs/numa.md has the kubelet's settings. The hosts are set aside with:
#   kubectl label node NAME teraleaf.io/leaves=true
#   kubectl taint node NAME teraleaf.io/leaves:NoSchedule
apiVersion: teraleaf.io/v1alpha1
kind: TeraleafCluster
metadata:
  name: numa
spec:
  copies: 2
  aggregators:
    count: 3
    resources:
      requests: {cpu: "4", memory: 8Gi}
      limits: {memory: 8Gi}
  leaves:
    count: 16
    placement:
      cpuClass: Skylake
      numaPolicy: Required
      wholeZone: true
    storage: {size: 1Ti}
    scheduling:
      nodeSelector: {teraleaf.io/leaves: "true"}
      tolerations:
        - {key: teraleaf.io/leaves, operator: Exists, effect: NoSchedule}
