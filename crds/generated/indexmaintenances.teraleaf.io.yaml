# Generated from the types in crds/src. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "indexmaintenances.teraleaf.io"
spec:
  group: "teraleaf.io"
  names:
    kind: "IndexMaintenance"
    categories:
    - "teraleaf"
    plural: "indexmaintenances"
    shortNames:
    - "tlim"
    singular: "indexmaintenance"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.cluster"
      name: "Cluster"
      priority: 0
      type: "string"
    - jsonPath: ".spec.table"
      name: "Table"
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
    - jsonPath: ".status.boundary"
      name: "Boundary"
      priority: 0
      type: "string"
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
        description: "Moves the boundary of a table's partial indexes, rebuilds indexes\
          \ or optimizes the table, leaf by leaf."
        properties:
          spec:
            description: "What to do, and when. It has exactly one of advance, rebuild\
              \ and optimize."
            properties:
              advance:
                description: "Moves the indexes' boundary on a column of times, and\
                  \ keeps the other terms of their conditions."
                properties:
                  column:
                    description: "A DATE, DATETIME or TIMESTAMP column. The indexes\
                      \ get the rows in which it is before the boundary."
                    maxLength: 64
                    minLength: 1
                    type: "string"
                  lag:
                    default: "0s"
                    description: "How long before the run's start the boundary lies,\
                      \ with s, m, h or d."
                    pattern: "^[0-9]{1,5}[smhd]$"
                    type: "string"
                  retain:
                    description: "Rows from longer than this before the boundary leave\
                      \ the indexes. They stay in the table."
                    pattern: "^[1-9][0-9]{0,4}[smhd]$"
                    type: "string"
                  timeZone:
                    default: "UTC"
                    description: "The time zone in which the values of a DATE or DATETIME\
                      \ column are meant."
                    maxLength: 64
                    minLength: 1
                    type: "string"
                required:
                - "column"
                type: "object"
              cluster:
                description: "The TeraleafCluster, in the same namespace."
                maxLength: 50
                minLength: 1
                pattern: "^[a-z][-a-z0-9]*$"
                type: "string"
              cpuPercent:
                default: 100
                description: "The most of a leaf's cores that the work takes, in percent."
                maximum: 100.0
                minimum: 1.0
                type: "integer"
              database:
                description: "The table's database."
                maxLength: 64
                minLength: 1
                type: "string"
              indexes:
                default: []
                description: "The indexes to advance or rebuild. Empty: every partial\
                  \ index of the table."
                items:
                  type: "string"
                maxItems: 64
                type: "array"
              leavesAtATime:
                default: 1
                description: "How many leaves work at once."
                maximum: 256.0
                minimum: 1.0
                type: "integer"
              optimize:
                description: "Runs OPTIMIZE TABLE: Flush empties the row buffers,\
                  \ Merge also combines small runs, and Full rewrites the table."
                enum:
                - "Flush"
                - "Full"
                - "Merge"
                type: "string"
              rebuild:
                default: false
                description: "Writes the indexes anew, as REBUILD INDEX does."
                type: "boolean"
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
              table:
                description: "The table."
                maxLength: 64
                minLength: 1
                type: "string"
              timeZone:
                default: "UTC"
                description: "The time zone of schedule and window, such as Europe/Oslo."
                maxLength: 64
                minLength: 1
                type: "string"
              window:
                description: "The time of day to which a run keeps. It stops when\
                  \ the window closes, and goes on in the next."
                properties:
                  end:
                    description: "When it closes, as HH:MM. A time before start is\
                      \ on the next day."
                    maxLength: 5
                    pattern: "^([01][0-9]|2[0-3]):[0-5][0-9]$"
                    type: "string"
                  start:
                    description: "When it opens, as HH:MM."
                    maxLength: 5
                    pattern: "^([01][0-9]|2[0-3]):[0-5][0-9]$"
                    type: "string"
                required:
                - "end"
                - "start"
                type: "object"
                x-kubernetes-validations:
                - message: "start and end must differ"
                  rule: "self.start != self.end"
            required:
            - "cluster"
            - "database"
            - "table"
            type: "object"
            x-kubernetes-validations:
            - message: "give exactly one of advance, rebuild and optimize"
              rule: "[has(self.advance), self.rebuild, has(self.optimize)].exists_one(chosen,\
                \ chosen)"
            - message: "optimize works on the whole table, so it takes no indexes"
              rule: "!has(self.optimize) || size(self.indexes) == 0"
          status:
            description: "How the last run went, or how far it is."
            properties:
              boundary:
                description: "With advance, the boundary that the last run fixed when\
                  \ it started."
                type: "string"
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
              leaves:
                default: []
                description: "How far the last run is on each leaf."
                items:
                  properties:
                    name:
                      description: "The leaf's pod."
                      type: "string"
                    rowsPending:
                      description: "With advance, the rows that its indexes have yet\
                        \ to take or give up, over all of its copies."
                      type: "integer"
                    state:
                      description: "Started lasts until the leaf is done, also while\
                        \ the run waits."
                      enum:
                      - "Done"
                      - "Pending"
                      - "Started"
                      type: "string"
                  type: "object"
                type: "array"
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
