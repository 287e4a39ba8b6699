apiVersion: v2
name: teraleaf-cluster
description: One Teraleaf database. It needs the chart teraleaf-operator.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [database, mysql]
