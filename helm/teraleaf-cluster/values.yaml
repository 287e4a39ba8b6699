# The name of the TeraleafCluster and of its Service. Empty means the release's name.
name: ""

# For the TeraleafCluster itself. Those of its pods are in the spec.
labels: {}
annotations: {}

# The spec of the TeraleafCluster, with any of the fields in docs/crd-reference.md. The API server
# checks it and fills in the defaults. For a database and a user whose password is in a Secret:
#   spec:
#     databases: [{name: shop}]
#     users:
#       - {name: app, secretName: app-password, grants: [{database: shop, privileges: [ALL]}]}
spec: {}

test:
  # The image of `helm test`, which needs bash. Empty means spec.image, or else the node image
  # that the operator's chart names by default.
  image: ""

# For when the operator's chart does not scrape all clusters. See docs/monitoring.md.
monitoring:
  podMonitor:
    enabled: false
    # Empty means Prometheus's own.
    interval: ""
    labels: {}
