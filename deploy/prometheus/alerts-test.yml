# Run with: promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: one node cut off, or a failover, is not a cluster without a leader; a lost majority is
    interval: 30s
    input_series:
      - series: 'evenkeel_has_leader{job="jobs", instance="a"}'
        values: 1 1 0 1 1 1 0 0 0
      - series: 'evenkeel_has_leader{job="jobs", instance="b"}'
        values: 1 0 0 0 0 0 0 0 0
    alert_rule_test:
      - {eval_time: 1m, alertname: EvenkeelNoLeader, exp_alerts: []}
      - {eval_time: 2m30s, alertname: EvenkeelNoLeader, exp_alerts: []}
      - eval_time: 4m
        alertname: EvenkeelNoLeader
        exp_alerts:
          - exp_labels: {job: jobs, severity: critical}
            exp_annotations:
              summary: jobs has no leader
              description: "No node that answers knows of a live lease. `evenkeel status` says why."

  - name: a cluster whose nodes are all down has no leader
    interval: 30s
    input_series:
      - series: 'evenkeel_has_leader{job="jobs", instance="a"}'
        values: 1 1 stale
    alert_rule_test:
      - {eval_time: 30s, alertname: EvenkeelNoLeader, exp_alerts: []}
      - eval_time: 30m
        alertname: EvenkeelNoLeader
        exp_alerts:
          - exp_labels: {job: jobs, severity: critical}
            exp_annotations:
              summary: jobs has no leader
              description: "No node that answers knows of a live lease. `evenkeel status` says why."

  - name: a job that stays without a leader is named, but not one between leaders or one that a cut-off node recalls
    interval: 30s
    input_series:
      - series: 'evenkeel_healthy{job="jobs", instance="a"}'
        values: 1x9
      - series: 'evenkeel_healthy{job="jobs", instance="b"}'
        values: 0x9
      - series: 'evenkeel_job_vacant{job="jobs", instance="a", name="relay"}'
        values: _ 1x5 stale
      - series: 'evenkeel_job_vacant{job="jobs", instance="a", name="moving"}'
        values: _ _ _ 1 stale
      - series: 'evenkeel_job_vacant{job="jobs", instance="b", name="old"}'
        values: 1x9
    alert_rule_test:
      - {eval_time: 1m, alertname: EvenkeelJobWithoutLeader, exp_alerts: []}
      - eval_time: 2m
        alertname: EvenkeelJobWithoutLeader
        exp_alerts:
          - exp_labels: {job: jobs, name: relay, severity: critical}
            exp_annotations:
              summary: The job relay has no leader in jobs
              description: "No member that offers it can take it. `evenkeel jobs --no-leader` lists all such jobs."
      - {eval_time: 4m, alertname: EvenkeelJobWithoutLeader, exp_alerts: []}

  - name: work that keeps failing is told, and a failover of many jobs is not
    interval: 30s
    input_series:
      - series: 'evenkeel_job_moves_total{job="jobs", instance="a", reason="work_failed", outcome="completed"}'
        values: 9 9 10 11 12 13x30
      - series: 'evenkeel_job_moves_total{job="jobs", instance="a", reason="failover", outcome="completed"}'
        values: 0 333x30
    alert_rule_test:
      - {eval_time: 2m, alertname: EvenkeelJobsFailing, exp_alerts: []}
      - eval_time: 3m
        alertname: EvenkeelJobsFailing
        exp_alerts:
          - exp_labels: {job: jobs, severity: warning}
            exp_annotations:
              summary: The work of named jobs failed 4 times in ten minutes in jobs
              description: "`evenkeel history` names the jobs and the errors."
      - {eval_time: 15m, alertname: EvenkeelJobsFailing, exp_alerts: []}

  - name: a drained member is not called demoted, and is remembered after six hours
    interval: 1m
    input_series:
      - series: 'evenkeel_healthy{job="jobs", instance="a"}'
        values: 1x370
      - series: 'evenkeel_member_role{job="jobs", instance="a", member="n2", role="demoted"}'
        values: 1x370
      - series: 'evenkeel_member_drained{job="jobs", instance="a", member="n2"}'
        values: 1x370
      - series: 'evenkeel_member_drained{job="jobs", instance="a", member="n3"}'
        values: 0x370
    alert_rule_test:
      - {eval_time: 5h, alertname: EvenkeelNodeDemoted, exp_alerts: []}
      - {eval_time: 5h, alertname: EvenkeelNodeLeftDrained, exp_alerts: []}
      - eval_time: 6h5m
        alertname: EvenkeelNodeLeftDrained
        exp_alerts:
          - exp_labels: {job: jobs, member: n2, severity: info}
            exp_annotations:
              summary: n2 has been drained for six hours in jobs
              description: "It leads nothing until `evenkeel members restore`."

  - name: a node that stays unhealthy is named
    interval: 30s
    input_series:
      - series: 'evenkeel_healthy{job="jobs", instance="a"}'
        values: 1 0 1 0 0 0 0
      - series: 'evenkeel_healthy{job="jobs", instance="b"}'
        values: 1x6
    alert_rule_test:
      - {eval_time: 1m, alertname: EvenkeelNodeUnhealthy, exp_alerts: []}
      - eval_time: 3m
        alertname: EvenkeelNodeUnhealthy
        exp_alerts:
          - exp_labels: {job: jobs, instance: a, severity: warning}
            exp_annotations:
              summary: a is cut off from jobs
              description: "It is out of touch with the majority, or behind it. Its /health gives the cause."

  - name: the first move of its kind is told once, and then forgotten
    interval: 30s
    input_series:
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="load", outcome="completed"}'
        values: 0x3 1x40
      - series: 'evenkeel_moves_total{job="jobs", instance="b", reason="load", outcome="completed"}'
        values: 0x3 1x40
    alert_rule_test:
      - {eval_time: 1m, alertname: EvenkeelLeaderMoved, exp_alerts: []}
      - eval_time: 3m
        alertname: EvenkeelLeaderMoved
        exp_alerts:
          - exp_labels: {job: jobs, reason: load, severity: info}
            exp_annotations:
              summary: The leader of jobs changed (load)
              description: "`evenkeel history` has the figures behind it."
      - {eval_time: 3m, alertname: EvenkeelFlapping, exp_alerts: []}
      - {eval_time: 15m, alertname: EvenkeelLeaderMoved, exp_alerts: []}

  - name: a node catching up, advice and an aborted hand-over are not moves
    interval: 30s
    input_series:
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="load", outcome="completed"}'
        values: 7 7 stale 2 7 7 7
      - series: 'evenkeel_moves_total{job="jobs", instance="b", reason="load", outcome="completed"}'
        values: 7 7 7 stale _ 3 7
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="load", outcome="advised"}'
        values: 0+1x6
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="load", outcome="aborted"}'
        values: 0+1x6
    alert_rule_test:
      - {eval_time: 3m, alertname: EvenkeelLeaderMoved, exp_alerts: []}
      - {eval_time: 3m, alertname: EvenkeelFlapping, exp_alerts: []}

  - name: four unasked moves are flapping, and a rolling restart is not
    interval: 30s
    input_series:
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="load", outcome="completed"}'
        values: 0 0 1 1 2 2 2 2 2
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="failover", outcome="completed"}'
        values: 5 5 5 6 6 6 6 7 7
      - series: 'evenkeel_moves_total{job="jobs", instance="a", reason="shutdown", outcome="completed"}'
        values: 0+1x8
    alert_rule_test:
      - {eval_time: 3m, alertname: EvenkeelFlapping, exp_alerts: []}
      - eval_time: 4m
        alertname: EvenkeelFlapping
        exp_alerts:
          - exp_labels: {job: jobs, severity: warning}
            exp_annotations:
              summary: The leader of jobs changed 4 times in ten minutes
              description: "`evenkeel history` shows whether load or failures are behind it."

  - name: a demoted member is named, unless it never leads or only a cut-off node says so
    interval: 30s
    input_series:
      - series: 'evenkeel_healthy{job="jobs", instance="a"}'
        values: 1x20
      - series: 'evenkeel_healthy{job="jobs", instance="b"}'
        values: 0x20
      - series: 'evenkeel_member_role{job="jobs", instance="a", member="n2", role="demoted"}'
        values: 0 1x20
      - series: 'evenkeel_member_role{job="jobs", instance="a", member="n3", role="demoted"}'
        values: 1x20
      - series: 'evenkeel_member_never_lead{job="jobs", instance="a", member="n3"}'
        values: 1x20
      - series: 'evenkeel_member_role{job="jobs", instance="a", member="n4", role="demoted"}'
        values: 0x20
      - series: 'evenkeel_member_role{job="jobs", instance="b", member="n4", role="demoted"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 4m, alertname: EvenkeelNodeDemoted, exp_alerts: []}
      - eval_time: 7m
        alertname: EvenkeelNodeDemoted
        exp_alerts:
          - exp_labels: {job: jobs, member: n2, severity: warning}
            exp_annotations:
              summary: n2 is out of the running in jobs
              description: "It is down, silent about its load, ineligible or backed off. `evenkeel status` says which."

  - name: lasting advice is passed on with its node count
    interval: 30s
    input_series:
      - series: 'evenkeel_healthy{job="jobs", instance="a"}'
        values: 1x170
      - series: 'evenkeel_capacity_advice{job="jobs", instance="a", action="scale_out"}'
        values: 1x29 0x140
      - series: 'evenkeel_capacity_advice{job="jobs", instance="a", action="scale_in"}'
        values: 0x29 1x140
      - series: 'evenkeel_capacity_recommended_nodes{job="jobs", instance="a"}'
        values: 7x29 4x140
    alert_rule_test:
      - {eval_time: 9m, alertname: EvenkeelScaleOut, exp_alerts: []}
      - eval_time: 11m
        alertname: EvenkeelScaleOut
        exp_alerts:
          - exp_labels: {job: jobs, severity: warning}
            exp_annotations:
              summary: jobs is short of room, and should have 7 nodes
              description: "The machines are busy on the whole, so moving the leader cannot help."
      - {eval_time: 70m, alertname: EvenkeelScaleIn, exp_alerts: []}
      - {eval_time: 80m, alertname: EvenkeelScaleOut, exp_alerts: []}
      - eval_time: 80m
        alertname: EvenkeelScaleIn
        exp_alerts:
          - exp_labels: {job: jobs, severity: info}
            exp_annotations:
              summary: jobs has room to spare, and could do with 4 nodes
              description: "Take a node out with `evenkeel members remove` before its machine is stopped."

  - name: a certificate nears its end, and is renewed
    interval: 1m
    input_series:
      - series: 'evenkeel_certificate_expiry_timestamp_seconds{job="jobs", instance="a"}'
        values: 87000x19 9000000x10
      - series: 'evenkeel_certificate_expiring{job="jobs", instance="a"}'
        values: 0x4 1x14 0x10
    alert_rule_test:
      - {eval_time: 3m, alertname: EvenkeelCertificateExpiring, exp_alerts: []}
      - eval_time: 10m
        alertname: EvenkeelCertificateExpiring
        exp_alerts:
          - exp_labels: {job: jobs, instance: a, severity: warning}
            exp_annotations:
              summary: The certificate of a has 1d 0h 0m 0s left
              description: "Renew it or its CA, or new connections will fail. `evenkeel status` names the file."
      - {eval_time: 25m, alertname: EvenkeelCertificateExpiring, exp_alerts: []}
