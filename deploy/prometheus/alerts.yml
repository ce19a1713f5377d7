# Alerts for Evenkeel. They take one scrape job for each cluster, and a scrape at least every 30 seconds.
groups:
  - name: evenkeel
    rules:
      # Every node reports the same counts. The largest stands for the cluster, so a node that restarts and catches up
      # does not look like a counter that was reset and rose again.
      - record: job:evenkeel_moves:max
        expr: max by (job, reason, outcome) (max_over_time(evenkeel_moves_total[10m]))

      - record: job:evenkeel_moves:new10m
        expr: job:evenkeel_moves:max - min_over_time(job:evenkeel_moves:max[10m])

      - alert: EvenkeelNoLeader
        # The second half keeps the alert alive when no node can be scraped at all.
        expr: |
          max by (job) (evenkeel_has_leader) == 0
            or
          (0 * max by (job) (max_over_time(evenkeel_has_leader[1d])) unless on (job) evenkeel_has_leader)
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job }} has no leader"
          description: "No node that answers knows of a live lease. `evenkeel status` says why."

      - alert: EvenkeelJobWithoutLeader
        # The label `job` is Prometheus's own, and stands for the cluster. At most ten jobs are named.
        expr: max by (job, name) (evenkeel_job_vacant and on (job, instance) evenkeel_healthy == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The job {{ $labels.name }} has no leader in {{ $labels.job }}"
          description: "No member that offers it can take it. `evenkeel jobs --no-leader` lists all such jobs."

      - record: job:evenkeel_job_failures:max
        expr: max by (job) (max_over_time(evenkeel_job_moves_total{reason="work_failed", outcome="completed"}[10m]))

      - alert: EvenkeelJobsFailing
        expr: job:evenkeel_job_failures:max - min_over_time(job:evenkeel_job_failures:max[10m]) >= 4
        labels:
          severity: warning
        annotations:
          summary: "The work of named jobs failed {{ $value }} times in ten minutes in {{ $labels.job }}"
          description: "`evenkeel history` names the jobs and the errors."

      - alert: EvenkeelNodeLeftDrained
        expr: max by (job, member) (evenkeel_member_drained and on (job, instance) evenkeel_healthy == 1) == 1
        for: 6h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.member }} has been drained for six hours in {{ $labels.job }}"
          description: "It leads nothing until `evenkeel members restore`."

      - alert: EvenkeelNodeUnhealthy
        expr: evenkeel_healthy == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is cut off from {{ $labels.job }}"
          description: "It is out of touch with the majority, or behind it. Its /health gives the cause."

      - alert: EvenkeelCertificateExpiring
        expr: (evenkeel_certificate_expiry_timestamp_seconds - time()) and evenkeel_certificate_expiring == 1
        labels:
          severity: warning
        annotations:
          summary: "The certificate of {{ $labels.instance }} has {{ $value | humanizeDuration }} left"
          description: "Renew it or its CA, or new connections will fail. `evenkeel status` names the file."

      - alert: EvenkeelLeaderMoved
        expr: sum by (job, reason) (job:evenkeel_moves:new10m{outcome=~"completed|expired", reason!="founded"}) > 0
        labels:
          severity: info
        annotations:
          summary: "The leader of {{ $labels.job }} changed ({{ $labels.reason }})"
          description: "`evenkeel history` has the figures behind it."

      - alert: EvenkeelFlapping
        # A rolling restart and an operator's transfers are meant, however many there are.
        expr: |
          sum by (job) (
            job:evenkeel_moves:new10m{outcome=~"completed|expired", reason!~"founded|operator|shutdown|removed|drained"}
          ) >= 4
        labels:
          severity: warning
        annotations:
          summary: "The leader of {{ $labels.job }} changed {{ $value }} times in ten minutes"
          description: "`evenkeel history` shows whether load or failures are behind it."

      - alert: EvenkeelNodeDemoted
        # A node that is cut off has only an old opinion, and one that is drained or never leads is out on purpose.
        expr: |
          max by (job, member) (evenkeel_member_role{role="demoted"} and on (job, instance) evenkeel_healthy == 1) == 1
            unless on (job, member)
          evenkeel_member_never_lead == 1
            unless on (job, member)
          evenkeel_member_drained == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.member }} is out of the running in {{ $labels.job }}"
          description: "It is down, silent about its load, ineligible or backed off. `evenkeel status` says which."

      - alert: EvenkeelScaleOut
        expr: |
          max by (job) (
            evenkeel_capacity_recommended_nodes
              and on (job, instance) evenkeel_capacity_advice{action="scale_out"} == 1
              and on (job, instance) evenkeel_healthy == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} is short of room, and should have {{ $value }} nodes"
          description: "The machines are busy on the whole, so moving the leader cannot help."

      - alert: EvenkeelScaleIn
        expr: |
          max by (job) (
            evenkeel_capacity_recommended_nodes
              and on (job, instance) evenkeel_capacity_advice{action="scale_in"} == 1
              and on (job, instance) evenkeel_healthy == 1
          )
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.job }} has room to spare, and could do with {{ $value }} nodes"
          description: "Take a node out with `evenkeel members remove` before its machine is stopped."
