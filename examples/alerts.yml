# Alert rules for Prometheus. List this file under `rule_files`, and set the thresholds to what your copy is for.
groups:
  - name: millrace
    rules:
      - alert: MillraceDown
        expr: up{job="millrace"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Millrace at {{ $labels.instance }} does not answer, and its sources keep their logs meanwhile"

      - alert: MillraceUnhealthy
        expr: millrace_healthy == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.replication }} has stopped or cannot reach a database. `millrace status` says why"

      - alert: MillraceLagging
        expr: millrace_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.replication }} is {{ $value | humanizeDuration }} behind its source"

      - alert: MillraceHoldsLog
        expr: millrace_log_held_bytes > 5 * 1024 ^ 3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The source keeps {{ $value | humanize1024 }}B of log for {{ $labels.replication }}"

      - alert: MillraceLastingCompensation
        expr: increase(millrace_compensations_total{kind="lasting"}[30m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The copy of {{ $labels.table }} disagrees with its source. `millrace diagnose` says why"

      - alert: MillraceQuarantine
        expr: millrace_quarantined_changes > 0
        labels: {severity: warning}
        annotations:
          summary: "The target refused changes to {{ $labels.table }}. `millrace errors` lists them"

      - alert: MillraceBlockedTables
        expr: millrace_tables{phase="blocked"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.replication }} leaves tables out. `millrace check` says why"
