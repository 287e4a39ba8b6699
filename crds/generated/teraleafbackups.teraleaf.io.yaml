# Generated from the types in crds/src. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "teraleafbackups.teraleaf.io"
spec:
  group: "teraleaf.io"
  names:
    kind: "TeraleafBackup"
    categories:
    - "teraleaf"
    plural: "teraleafbackups"
    shortNames:
    - "tlb"
    singular: "teraleafbackup"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.cluster"
      name: "Cluster"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Succeeded\")].status"
      name: "Succeeded"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Succeeded\")].reason"
      name: "Reason"
      priority: 0
      type: "string"
    - jsonPath: ".status.lastSuccessTime"
      name: "Last success"
      priority: 0
      type: "date"
    - jsonPath: ".status.nextRunTime"
      name: "Next"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Backs a cluster's databases up to S3, once or on a schedule.\
          \ Deleting it deletes no backup."
        properties:
          spec:
            description: "What to back up, where to, and when."
            properties:
              cluster:
                description: "The TeraleafCluster, in the same namespace. It needs\
                  \ spec.s3."
                maxLength: 50
                minLength: 1
                pattern: "^[a-z][-a-z0-9]*$"
                type: "string"
              databases:
                default: []
                description: "The databases, each of which is backed up at a snapshot\
                  \ of its own. Empty: all."
                items:
                  type: "string"
                maxItems: 256
                type: "array"
              location:
                description: "Where the backups go, as s3://bucket/prefix. The bucket\
                  \ must exist."
                maxLength: 512
                pattern: "^s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/?\\\\]+)*/?$"
                type: "string"
              retention:
                description: "Which of this resource's backups stay when a database\
                  \ has been backed up again. Unset: all."
                properties:
                  keepFor:
                    description: "Keeps the backups that are younger than this, with\
                      \ s, m, h or d, whatever keepLast says."
                    pattern: "^[1-9][0-9]{0,4}[smhd]$"
                    type: "string"
                  keepLast:
                    description: "Keeps this many of the newest backups of each database."
                    maximum: 10000.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - message: "give keepLast, keepFor or both"
                  rule: "has(self.keepLast) || has(self.keepFor)"
              runToken:
                description: "Any new value asks for one run now."
                maxLength: 256
                type: "string"
              schedule:
                description: "When runs start, as the five fields of cron. Unset,\
                  \ there is one run, and another whenever the work is changed."
                maxLength: 256
                pattern: "^\\S+( +\\S+){4}$"
                type: "string"
              suspend:
                default: false
                description: "Stops the run that is under way, and starts none. That\
                  \ run goes on afterwards."
                type: "boolean"
              timeZone:
                default: "UTC"
                description: "The time zone of schedule, such as Europe/Oslo."
                maxLength: 64
                minLength: 1
                type: "string"
            required:
            - "cluster"
            - "location"
            type: "object"
          status:
            description: "How the last run went."
            properties:
              backups:
                default: []
                description: "The backups of the last run that succeeded."
                items:
                  properties:
                    bytes:
                      description: "The size of its files, some of which other backups\
                        \ may share."
                      type: "integer"
                    database:
                      description: "The database."
                      type: "string"
                    id:
                      description: "The backup's id, by which a restore can name it."
                      type: "string"
                    rows:
                      description: "Its rows."
                      type: "integer"
                    snapshotTime:
                      description: "The moment that it shows."
                      type: "string"
                  type: "object"
                type: "array"
              conditions:
                default: []
                description: "Succeeded: True or False for the last run, False for\
                  \ a wrong spec, and Unknown while a run waits or works."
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
              lastRun:
                description: "The run that is under way, or else the last one."
                properties:
                  endTime:
                    description: "When it ended."
                    type: "string"
                  failures:
                    description: "Its errors so far, but for those of an unavailable\
                      \ node. The fifth ends it."
                    type: "integer"
                  message:
                    description: "Its outcome, or the error that it is about to try\
                      \ again after."
                    type: "string"
                  phase:
                    description: "Running also while it waits. Abandoned if its work\
                      \ was changed, or what it works on has gone."
                    enum:
                    - "Abandoned"
                    - "Failed"
                    - "Running"
                    - "Succeeded"
                    type: "string"
                  retryTime:
                    description: "When it tries again after an error."
                    type: "string"
                  revision:
                    description: "A hash of the work that the spec asked for."
                    type: "string"
                  runToken:
                    description: "The spec's runToken when it started."
                    type: "string"
                  startTime:
                    description: "When it started."
                    type: "string"
                type: "object"
              lastSuccessTime:
                description: "When a run last succeeded."
                type: "string"
              nextRunTime:
                description: "When the next run is due. It is in the past while that\
                  \ run waits."
                type: "string"
              observedGeneration:
                description: "The generation of the resource that this status describes."
                type: "integer"
            type: "object"
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
