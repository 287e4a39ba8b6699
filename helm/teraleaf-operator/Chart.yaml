apiVersion: v2
name: teraleaf-operator
description: The operator that runs Teraleaf databases, and its custom resource definitions.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [database, mysql, operator]
