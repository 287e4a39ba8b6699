apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://${folder}/containerd.sock
clusterDomain: cluster.local
clusterDNS: ["${nodeAddress}"]

# Only the pods and the API server share its network.
authentication:
  anonymous: {enabled: true}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}

# A Guaranteed pod that asks for whole CPUs is pinned. The reserve keeps one CPU for all others.
cpuManagerPolicy: static
topologyManagerPolicy: single-numa-node
kubeReserved: {cpu: 100m}

# Tests kill the same container again and again.
featureGates: {KubeletCrashLoopBackOffMax: true}
crashLoopBackOff: {maxContainerRestartPeriod: 4s}

# The machine is not the kubelet's: it must not change it, or judge its swap and disks.
protectKernelDefaults: true
oomScoreAdj: ${oomScore}
resolvConf: ""
volumePluginDir: /run/volume-plugins
failSwapOn: false
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
