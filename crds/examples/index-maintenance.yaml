# Each night, by_price takes the rows up to an hour ago, one leaf at a time.
apiVersion: teraleaf.io/v1alpha1
kind: IndexMaintenance
metadata:
  name: nightly
spec:
  cluster: minimal
  database: market
  table: trade
  indexes: [by_price]
  advance: {column: trade_time, lag: 1h}
  schedule: "0 2 * * *"
---
# On Sundays the table is merged, two leaves at a time. What is left at 06:00 goes on the next night.
apiVersion: teraleaf.io/v1alpha1
kind: IndexMaintenance
metadata:
  name: weekly
spec:
  cluster: minimal
  database: market
  table: trade
  optimize: Merge
  schedule: "0 3 * * SUN"
  timeZone: America/New_York
  window: {start: "03:00", end: "06:00"}
  leavesAtATime: 2
  cpuPercent: 25
