# Generated from the types in crds/src. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "teraleafclusters.teraleaf.io"
spec:
  group: "teraleaf.io"
  names:
    kind: "TeraleafCluster"
    categories:
    - "teraleaf"
    plural: "teraleafclusters"
    shortNames:
    - "tlc"
    singular: "teraleafcluster"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Progressing\")].reason"
      name: "Activity"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Degraded\")].reason"
      name: "Health"
      priority: 0
      type: "string"
    - jsonPath: ".status.readyAggregators"
      name: "Aggregators"
      priority: 0
      type: "integer"
    - jsonPath: ".status.readyLeaves"
      name: "Leaves"
      priority: 0
      type: "integer"
    - jsonPath: ".status.image"
      name: "Image"
      priority: 1
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "A Teraleaf database: its aggregators, its leaves and their volumes."
        properties:
          spec:
            default: {}
            description: "What the cluster is to be. Every field is optional."
            properties:
              aggregators:
                default: {}
                description: "The nodes that serve clients and keep the catalog."
                properties:
                  count:
                    default: 1
                    description: "Two restart without downtime; three survive the\
                      \ loss of one."
                    maximum: 9.0
                    minimum: 1.0
                    type: "integer"
                  env:
                    default: []
                    description: "More environment variables, as in a container. None\
                      \ may start with TERALEAF_."
                    items:
                      properties:
                        name:
                          type: "string"
                        value:
                          type: "string"
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: "string"
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: "string"
                                fieldPath:
                                  type: "string"
                              type: "object"
                            fileKeyRef:
                              properties:
                                key:
                                  type: "string"
                                optional:
                                  type: "boolean"
                                path:
                                  type: "string"
                                volumeName:
                                  type: "string"
                              type: "object"
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: "string"
                                divisor:
                                  anyOf:
                                  - type: "integer"
                                  - type: "string"
                                  pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: "string"
                              type: "object"
                            secretKeyRef:
                              properties:
                                key:
                                  type: "string"
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                          type: "object"
                      type: "object"
                    maxItems: 64
                    type: "array"
                    x-kubernetes-validations:
                    - message: "each variable needs a name, and the operator sets\
                        \ TERALEAF_* itself: use spec.settings"
                      rule: "self.all(e, has(e.name) && !e.name.startsWith('TERALEAF_'))"
                  podMetadata:
                    default: {}
                    description: "Added to each pod. The operator's own keys win."
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "Annotations."
                        type: "object"
                      labels:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "Labels."
                        type: "object"
                    type: "object"
                  resources:
                    default:
                      limits:
                        memory: "1Gi"
                      requests:
                        cpu: "200m"
                        memory: "1Gi"
                    description: "As in a container. The heap follows from the memory\
                      \ limit, or else the request."
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: "string"
                            request:
                              type: "string"
                          type: "object"
                        type: "array"
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                          x-kubernetes-int-or-string: true
                        type: "object"
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                          x-kubernetes-int-or-string: true
                        type: "object"
                    type: "object"
                  scheduling:
                    default: {}
                    description: "Where the pods run."
                    properties:
                      affinity:
                        description: "As in a Pod."
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                      type: "object"
                                    type: "array"
                                type: "object"
                            type: "object"
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                        topologyKey:
                                          type: "string"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                type: "array"
                            type: "object"
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                        topologyKey:
                                          type: "string"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                type: "array"
                            type: "object"
                        type: "object"
                      nodeSelector:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "As in a Pod."
                        type: "object"
                      priorityClassName:
                        description: "As in a Pod."
                        type: "string"
                      tolerations:
                        default: []
                        description: "As in a Pod."
                        items:
                          properties:
                            effect:
                              type: "string"
                            key:
                              type: "string"
                            operator:
                              type: "string"
                            tolerationSeconds:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            value:
                              type: "string"
                          type: "object"
                        type: "array"
                      topologySpreadConstraints:
                        description: "As in a Pod; one without a labelSelector counts\
                          \ this group's pods. Unset, they spread over hosts and zones\
                          \ where they can."
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                            matchLabelKeys:
                              items:
                                type: "string"
                              type: "array"
                            maxSkew:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            minDomains:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            nodeAffinityPolicy:
                              type: "string"
                            nodeTaintsPolicy:
                              type: "string"
                            topologyKey:
                              type: "string"
                            whenUnsatisfiable:
                              type: "string"
                          type: "object"
                        type: "array"
                    type: "object"
                  storage:
                    default: {}
                    description: "Each pod's volume claim."
                    properties:
                      size:
                        default: "1Gi"
                        description: "A whole number with Mi, Gi, Ti, M, G or T. Claims\
                          \ grow to it and never shrink."
                        pattern: "^[1-9][0-9]{0,5}[MGT]i?$"
                        type: "string"
                      storageClassName:
                        description: "The class of new claims. Unset, it is the default\
                          \ class."
                        type: "string"
                    type: "object"
                type: "object"
              clientTls:
                description: "TLS for MySQL clients and the console. A change restarts\
                  \ the aggregators."
                properties:
                  required:
                    default: false
                    description: "Whether clients without TLS are refused."
                    type: "boolean"
                  secretName:
                    description: "A Secret with tls.crt and tls.key. Aggregators pick\
                      \ up a new content by themselves."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                required:
                - "secretName"
                type: "object"
              consoleHosts:
                default: []
                description: "Host names that the console answers to beside those\
                  \ of its Service, such as an Ingress's. A name may begin with a\
                  \ wildcard. A change restarts the aggregators."
                items:
                  pattern: "^(\\*\\.)?[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?$"
                  type: "string"
                maxItems: 32
                type: "array"
              copies:
                description: "Copies of each partition, which the operator sets on\
                  \ every database. Unset, each database keeps its own REPLICAS: by\
                  \ default 2, or 1 with a single leaf."
                maximum: 5.0
                minimum: 1.0
                type: "integer"
              databases:
                default: []
                description: "Databases to create if they are missing. None is ever\
                  \ dropped."
                items:
                  properties:
                    name:
                      description: "The database."
                      maxLength: 64
                      minLength: 1
                      type: "string"
                    partitions:
                      description: "The partitions that it is created with. Unset:\
                        \ as many as CREATE DATABASE gives."
                      maximum: 1024.0
                      minimum: 1.0
                      type: "integer"
                  required:
                  - "name"
                  type: "object"
                maxItems: 256
                type: "array"
              deletionPolicy:
                default: "Retain"
                description: "Whether the claims and the generated Secrets outlive\
                  \ this resource."
                enum:
                - "Delete"
                - "Retain"
                type: "string"
              downtimePolicy:
                default: "Allow"
                description: "Whether a restart goes ahead if it must interrupt service,\
                  \ as with one aggregator or one copy."
                enum:
                - "Allow"
                - "Wait"
                type: "string"
              hibernate:
                default: false
                description: "Stops all pods and keeps the volumes."
                type: "boolean"
              image:
                description: "The nodes' image. Unset, it is status.image, so a new\
                  \ operator changes nothing."
                pattern: "^\\S+$"
                type: "string"
              imagePullPolicy:
                default: "IfNotPresent"
                description: "When the kubelet pulls the image."
                enum:
                - "Always"
                - "IfNotPresent"
                - "Never"
                type: "string"
              imagePullSecrets:
                default: []
                description: "Secrets for pulling the image, as in a Pod."
                items:
                  properties:
                    name:
                      type: "string"
                  type: "object"
                type: "array"
              leaves:
                default: {}
                description: "The nodes that hold and scan the rows."
                properties:
                  count:
                    default: 2
                    description: "More are given their share of the partitions. With\
                      \ fewer, the last ones are drained first."
                    maximum: 256.0
                    minimum: 1.0
                    type: "integer"
                  env:
                    default: []
                    description: "More environment variables, as in a container. None\
                      \ may start with TERALEAF_."
                    items:
                      properties:
                        name:
                          type: "string"
                        value:
                          type: "string"
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: "string"
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: "string"
                                fieldPath:
                                  type: "string"
                              type: "object"
                            fileKeyRef:
                              properties:
                                key:
                                  type: "string"
                                optional:
                                  type: "boolean"
                                path:
                                  type: "string"
                                volumeName:
                                  type: "string"
                              type: "object"
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: "string"
                                divisor:
                                  anyOf:
                                  - type: "integer"
                                  - type: "string"
                                  pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: "string"
                              type: "object"
                            secretKeyRef:
                              properties:
                                key:
                                  type: "string"
                                name:
                                  type: "string"
                                optional:
                                  type: "boolean"
                              type: "object"
                          type: "object"
                      type: "object"
                    maxItems: 64
                    type: "array"
                    x-kubernetes-validations:
                    - message: "each variable needs a name, and the operator sets\
                        \ TERALEAF_* itself: use spec.settings"
                      rule: "self.all(e, has(e.name) && !e.name.startsWith('TERALEAF_'))"
                  placement:
                    default: {}
                    description: "The kind of CPU that leaves get, and whether they\
                      \ are pinned to NUMA zones."
                    properties:
                      cpuClass:
                        default: "Any"
                        description: "The nodes to use, by the labels of Node Feature\
                          \ Discovery. Skylake means AVX-512 F and BW, from any maker."
                        enum:
                        - "AVX2"
                        - "Any"
                        - "Skylake"
                        type: "string"
                      numaPolicy:
                        default: "None"
                        description: "Whether each leaf is pinned within one NUMA\
                          \ zone, with its CPUs rounded up to whole ones. Where that\
                          \ cannot be, Preferred runs it unpinned and Required waits."
                        enum:
                        - "None"
                        - "Preferred"
                        - "Required"
                        type: "string"
                      wholeZone:
                        default: false
                        description: "Gives each leaf the CPUs and memory of a whole\
                          \ NUMA zone, in place of those in resources."
                        type: "boolean"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "wholeZone needs numaPolicy: Preferred or Required"
                      rule: "!has(self.wholeZone) || !self.wholeZone || self.numaPolicy\
                        \ != 'None'"
                  podMetadata:
                    default: {}
                    description: "Added to each pod. The operator's own keys win."
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "Annotations."
                        type: "object"
                      labels:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "Labels."
                        type: "object"
                    type: "object"
                  resources:
                    default:
                      limits:
                        memory: "1Gi"
                      requests:
                        cpu: "200m"
                        memory: "1Gi"
                    description: "As in a container. The heap follows from the memory\
                      \ limit, or else the request."
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: "string"
                            request:
                              type: "string"
                          type: "object"
                        type: "array"
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                          x-kubernetes-int-or-string: true
                        type: "object"
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          pattern: "^[0-9]{1,18}(\\.[0-9]{1,9})?([KMGTP]i|[mkMGTP])?$"
                          x-kubernetes-int-or-string: true
                        type: "object"
                    type: "object"
                  scheduling:
                    default: {}
                    description: "Where the pods run."
                    properties:
                      affinity:
                        description: "As in a Pod."
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                      type: "object"
                                    type: "array"
                                type: "object"
                            type: "object"
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                        topologyKey:
                                          type: "string"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                type: "array"
                            type: "object"
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                  operator:
                                                    type: "string"
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                type: "object"
                                              type: "array"
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                          type: "object"
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                        topologyKey:
                                          type: "string"
                                      type: "object"
                                    weight:
                                      maximum: 2.147483647E9
                                      minimum: -2.147483648E9
                                      type: "integer"
                                  type: "object"
                                type: "array"
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                type: "array"
                            type: "object"
                        type: "object"
                      nodeSelector:
                        additionalProperties:
                          type: "string"
                        default: {}
                        description: "As in a Pod."
                        type: "object"
                      priorityClassName:
                        description: "As in a Pod."
                        type: "string"
                      tolerations:
                        default: []
                        description: "As in a Pod."
                        items:
                          properties:
                            effect:
                              type: "string"
                            key:
                              type: "string"
                            operator:
                              type: "string"
                            tolerationSeconds:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            value:
                              type: "string"
                          type: "object"
                        type: "array"
                      topologySpreadConstraints:
                        description: "As in a Pod; one without a labelSelector counts\
                          \ this group's pods. Unset, they spread over hosts and zones\
                          \ where they can."
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                      operator:
                                        type: "string"
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                    type: "object"
                                  type: "array"
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                              type: "object"
                            matchLabelKeys:
                              items:
                                type: "string"
                              type: "array"
                            maxSkew:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            minDomains:
                              maximum: 2.147483647E9
                              minimum: -2.147483648E9
                              type: "integer"
                            nodeAffinityPolicy:
                              type: "string"
                            nodeTaintsPolicy:
                              type: "string"
                            topologyKey:
                              type: "string"
                            whenUnsatisfiable:
                              type: "string"
                          type: "object"
                        type: "array"
                    type: "object"
                  storage:
                    default: {}
                    description: "Each pod's volume claim."
                    properties:
                      size:
                        default: "1Gi"
                        description: "A whole number with Mi, Gi, Ti, M, G or T. Claims\
                          \ grow to it and never shrink."
                        pattern: "^[1-9][0-9]{0,5}[MGT]i?$"
                        type: "string"
                      storageClassName:
                        description: "The class of new claims. Unset, it is the default\
                          \ class."
                        type: "string"
                    type: "object"
                type: "object"
              paused:
                default: false
                description: "The operator changes nothing, not even to replace a\
                  \ pod, and only reports."
                type: "boolean"
              restartToken:
                description: "Any new value restarts each pod once, one at a time."
                maxLength: 256
                type: "string"
              restore:
                description: "Backups that a new cluster restores once, before it\
                  \ is first ready."
                properties:
                  databases:
                    default: []
                    description: "What to restore. Empty: the newest backup of each\
                      \ database at the location."
                    items:
                      properties:
                        backup:
                          description: "A backup's id. Unset: the database's newest."
                          maxLength: 64
                          minLength: 1
                          type: "string"
                        name:
                          description: "The database."
                          maxLength: 64
                          minLength: 1
                          type: "string"
                        partitions:
                          description: "Its partitions. Unset: as many as CREATE DATABASE\
                            \ gives in this cluster."
                          maximum: 1024.0
                          minimum: 1.0
                          type: "integer"
                      required:
                      - "name"
                      type: "object"
                    maxItems: 256
                    type: "array"
                  location:
                    description: "Where the backups are, as s3://bucket/prefix."
                    maxLength: 512
                    pattern: "^s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/?\\\\]+)*/?$"
                    type: "string"
                required:
                - "location"
                type: "object"
              s3:
                description: "The S3 service for backups and restores. A change restarts\
                  \ the aggregators."
                properties:
                  endpoint:
                    description: "An S3 server, as https://host[:port]. Unset: Amazon\
                      \ S3."
                    maxLength: 300
                    pattern: "^https?://([A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?|\\\
                      [[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?/?$"
                    type: "string"
                  region:
                    description: "The region to sign for. With an endpoint, unset\
                      \ is us-east-1."
                    pattern: "^[A-Za-z0-9_-]{1,63}$"
                    type: "string"
                  secretName:
                    description: "A Secret with the keys accessKey and secretKey.\
                      \ Aggregators read it when they start."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                required:
                - "secretName"
                type: "object"
                x-kubernetes-validations:
                - message: "give an endpoint, a region or both"
                  rule: "has(self.endpoint) || has(self.region)"
              service:
                default: {}
                description: "The Service for MySQL clients, which has the cluster's\
                  \ name."
                properties:
                  annotations:
                    additionalProperties:
                      type: "string"
                    default: {}
                    description: "Annotations, such as those of a load balancer."
                    type: "object"
                  type:
                    default: "ClusterIP"
                    description: "As in a Service. Without clientTls, keep it on a\
                      \ private network."
                    enum:
                    - "ClusterIP"
                    - "LoadBalancer"
                    - "NodePort"
                    type: "string"
                type: "object"
              settings:
                default: {}
                description: "Settings of the engine. A change restarts the nodes\
                  \ that it concerns."
                properties:
                  bufferRows:
                    description: "Rows at which a table's row buffer is flushed. Unset:\
                      \ 65536."
                    maximum: 1048576.0
                    minimum: 1024.0
                    type: "integer"
                  heapPercent:
                    default: 50
                    description: "The share of a container's memory that is Java heap.\
                      \ Budgets follow from the heap, and the rest caches segments."
                    maximum: 85.0
                    minimum: 10.0
                    type: "integer"
                  javaOptions:
                    description: "More options for the JVM, separated by spaces."
                    maxLength: 4096
                    type: "string"
                  redundancyDelay:
                    description: "How long an offline leaf keeps its copies before\
                      \ they are made elsewhere, with s, m or h. Unset: 5m."
                    pattern: "^[1-9][0-9]{0,4}[smh]$"
                    type: "string"
                  rowstorePercent:
                    description: "The share of a leaf's query memory that rowstore\
                      \ tables may take. Unset: 60."
                    maximum: 90.0
                    minimum: 1.0
                    type: "integer"
                  scanThreads:
                    description: "A leaf's threads that scan, and its partitions of\
                      \ a new database. Unset: its cores."
                    maximum: 1024.0
                    minimum: 1.0
                    type: "integer"
                  segmentRows:
                    description: "The most rows of a segment. Unset: 1048576."
                    maximum: 1048576.0
                    minimum: 1024.0
                    type: "integer"
                  warmUp:
                    description: "The limit of a node's warm-up. 0s: none. Unset:\
                      \ 5s."
                    pattern: "^[0-9]{1,2}s$"
                    type: "string"
                type: "object"
              tls:
                default: {}
                description: "Mutual TLS between nodes. A change restarts all of them\
                  \ together."
                properties:
                  enabled:
                    default: true
                    description: "Whether nodes encrypt what they send each other."
                    type: "boolean"
                  secretName:
                    description: "A Secret with tls.crt, tls.key and ca.crt. Unset,\
                      \ the operator issues and renews them."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                type: "object"
                x-kubernetes-validations:
                - message: "secretName needs enabled: true"
                  rule: "!has(self.secretName) || self.enabled"
              users:
                default: []
                description: "Accounts and their privileges. One that is taken out\
                  \ is dropped."
                items:
                  properties:
                    grants:
                      default: []
                      description: "All that it may do. Other privileges are revoked."
                      items:
                        properties:
                          database:
                            description: "A database's name, without wildcards, or\
                              \ * for all."
                            maxLength: 64
                            minLength: 1
                            type: "string"
                          privileges:
                            description: "As in GRANT, in capitals: SELECT, CREATE\
                              \ VIEW, ALL and so on."
                            items:
                              enum:
                              - "ALL"
                              - "ALTER"
                              - "ALTER ROUTINE"
                              - "BACKUP_ADMIN"
                              - "CLUSTER_ADMIN"
                              - "CONNECTION_ADMIN"
                              - "CREATE"
                              - "CREATE ROUTINE"
                              - "CREATE TEMPORARY TABLES"
                              - "CREATE USER"
                              - "CREATE VIEW"
                              - "DELETE"
                              - "DROP"
                              - "EVENT"
                              - "EXECUTE"
                              - "GRANT OPTION"
                              - "INDEX"
                              - "INSERT"
                              - "LOCK TABLES"
                              - "PROCESS"
                              - "REFERENCES"
                              - "RELOAD"
                              - "SELECT"
                              - "SHOW DATABASES"
                              - "SHOW VIEW"
                              - "TRIGGER"
                              - "UPDATE"
                              type: "string"
                            maxItems: 32
                            minItems: 1
                            type: "array"
                          table:
                            description: "A table or a view. Unset: the whole database."
                            maxLength: 64
                            minLength: 1
                            type: "string"
                        required:
                        - "database"
                        - "privileges"
                        type: "object"
                      maxItems: 64
                      type: "array"
                    name:
                      description: "The user name: letters, digits and _ . @ -"
                      maxLength: 32
                      minLength: 1
                      pattern: "^[-A-Za-z0-9_.@]+$"
                      type: "string"
                    requireTls:
                      default: false
                      description: "Whether it must use TLS, which needs clientTls."
                      type: "boolean"
                    secretKey:
                      default: "password"
                      description: "The password's key in that Secret."
                      maxLength: 253
                      minLength: 1
                      type: "string"
                    secretName:
                      description: "The Secret with its password, which follows each\
                        \ change there."
                      maxLength: 253
                      minLength: 1
                      pattern: "^[a-z0-9][-a-z0-9.]*$"
                      type: "string"
                  required:
                  - "name"
                  - "secretName"
                  type: "object"
                maxItems: 64
                type: "array"
            type: "object"
            x-kubernetes-validations:
            - message: "copies must not exceed leaves.count, as no leaf holds two\
                \ copies of a partition"
              rule: "!has(self.copies) || self.copies <= self.leaves.count"
            - message: "a change of tls restarts all nodes together, so it needs downtimePolicy:\
                \ Allow"
              rule: "!has(self.downtimePolicy) || self.downtimePolicy == 'Allow' ||\
                \ !has(self.tls) || self.tls == oldSelf.tls"
            - message: "restore needs s3"
              rule: "!has(self.restore) || has(self.s3)"
            - message: "restore is for a new cluster: use RESTORE DATABASE in one\
                \ that exists"
              rule: "!has(self.restore) || has(oldSelf.restore)"
          status:
            description: "What the operator last saw."
            properties:
              conditions:
                default: []
                description: "Ready, Progressing, Degraded and, with a NUMA policy,\
                  \ NumaAligned, each with a reason and a message."
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    observedGeneration:
                      type: "integer"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              image:
                description: "The last image with which all pods were ready; at first\
                  \ the operator's default."
                type: "string"
              leaves:
                description: "Leaf pods, ready or not."
                type: "integer"
              observedGeneration:
                description: "The generation of the resource that this status describes."
                type: "integer"
              placement:
                description: "What the operator must remember to place pods."
                properties:
                  rejections:
                    default: []
                    description: "Recent attempts to start a pod that came to nothing."
                    items:
                      properties:
                        attempt:
                          description: "Which of its attempts this was, from 1."
                          type: "integer"
                        message:
                          description: "And its message."
                          type: "string"
                        node:
                          description: "The node whose kubelet rejected it. Unset\
                            \ if the scheduler found none."
                          type: "string"
                        pod:
                          description: "The pod's name."
                          type: "string"
                        podUid:
                          description: "The UID that it had."
                          type: "string"
                        reason:
                          description: "The kubelet's or the scheduler's reason."
                          type: "string"
                        time:
                          description: "When the operator saw it, in RFC 3339."
                          type: "string"
                      type: "object"
                    type: "array"
                  zoneSize:
                    description: "The size that wholeZone has chosen. It is kept while\
                      \ nodes come and go."
                    properties:
                      cpus:
                        description: "CPUs of each leaf."
                        type: "integer"
                      memory:
                        description: "Memory of each leaf."
                        type: "string"
                      selection:
                        description: "A hash of the fields that select nodes. With\
                          \ a new one, the size is chosen again."
                        type: "string"
                    type: "object"
                type: "object"
              readyAggregators:
                description: "Aggregator pods that are ready."
                type: "integer"
              readyLeaves:
                description: "Leaf pods that are ready."
                type: "integer"
              restore:
                description: "With spec.restore, how far that is."
                properties:
                  completed:
                    description: "Whether it has ended. It is never repeated after\
                      \ that."
                    type: "boolean"
                  databases:
                    default: []
                    description: "The databases, in the order in which they are restored."
                    items:
                      properties:
                        backup:
                          description: "The backup's id."
                          type: "string"
                        name:
                          description: "The database."
                          type: "string"
                        state:
                          description: "Kept if the database was on volumes from before\
                            \ this resource, and so was left as it was."
                          enum:
                          - "Kept"
                          - "Pending"
                          - "Restored"
                          - "Started"
                          type: "string"
                      type: "object"
                    type: "array"
                  error:
                    description: "The error that it is about to try again after."
                    type: "string"
                  retryTime:
                    description: "When it tries again."
                    type: "string"
                  revision:
                    description: "A hash of the spec.restore for which the backups\
                      \ were chosen."
                    type: "string"
                type: "object"
              selector:
                description: "The label selector of the leaf pods, for the scale subresource."
                type: "string"
            type: "object"
        type: "object"
        x-kubernetes-validations:
        - message: "the name may have at most 50 characters, as it is a part of host\
            \ names"
          rule: "size(self.metadata.name) <= 50"
        - message: "the name must start with a letter and have no dots, as it names\
            \ a Service"
          rule: "self.metadata.name.matches('^[a-z][-a-z0-9]*$')"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.selector"
        specReplicasPath: ".spec.leaves.count"
        statusReplicasPath: ".status.leaves"
      status: {}
