# The operator's image. An empty tag means the chart's appVersion.
image:
  repository: localhost/teraleaf-operator
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# What a new cluster runs if it has no spec.image. Changing it leaves existing clusters alone.
nodeImage:
  repository: localhost/teraleaf-node
  tag: ""

# The one namespace whose clusters are managed. Empty means all of them.
watchNamespace: ""

# One replica works and the others stand by.
replicas: 1

crds:
  # Only one release in a Kubernetes cluster can own the definitions. They outlive it.
  install: true

rbac:
  # Lets the operator read Nodes and their NodeResourceTopology, for zones and NUMA placement.
  # It is the only right outside watchNamespace.
  readNodes: true

# The heap is 30% of the memory limit.
resources:
  requests:
    cpu: 200m
    memory: 256Mi
  limits:
    memory: 384Mi

podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# See docs/monitoring.md. The first two need the Prometheus Operator's resource definitions, and
# labels by which your Prometheus selects them.
monitoring:
  podMonitor:
    enabled: false
    # Also scrapes the nodes of every managed cluster. Otherwise that is left to the cluster chart.
    clusters: true
    # Empty means Prometheus's own.
    interval: ""
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
    # The names of alerts to leave out.
    disabled: []
    # Where docs/monitoring.md can be read. Each alert then links to its entry there.
    runbookUrl: ""
  # ConfigMaps for Grafana's sidecar.
  dashboards:
    enabled: false
    # Empty means the release's.
    namespace: ""
    labels:
      grafana_dashboard: "1"
    annotations: {}
