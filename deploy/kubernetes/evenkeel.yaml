# Three nodes that keep their names and disks. docs/deployment.md says how to make the secret, and how to update them.
apiVersion: v1
kind: Service
metadata:
  name: evenkeel
spec:
  clusterIP: None
  # No pod is ready until the cluster is founded, and to found it the pods must find one another.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: evenkeel
  ports:
    - {name: grpc, port: 7400}
    - {name: raft, port: 7401}
    - {name: http, port: 7402}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evenkeel
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: evenkeel
spec:
  serviceName: evenkeel
  replicas: 3
  # Started in order, the first pod would wait for the others and they for it.
  podManagementPolicy: Parallel
  # Under Parallel, a rolling update can delete one pod while another is down. Evict them instead, which obeys the budget.
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
  template:
    metadata:
      labels:
        app.kubernetes.io/name: evenkeel
    spec:
      automountServiceAccountToken: false
      # On SIGTERM a leader hands over first. Keep this well above drain-timeout.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # One to a machine, where there are enough machines.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: evenkeel
      containers:
        - name: evenkeel
          image: evenkeel:0.1.0
          args: [serve]
          env:
            - name: EVENKEEL_ID
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: EVENKEEL_MEMBERS
              value: >-
                evenkeel-0=evenkeel-0.evenkeel.$(NAMESPACE).svc:7400,
                evenkeel-1=evenkeel-1.evenkeel.$(NAMESPACE).svc:7400,
                evenkeel-2=evenkeel-2.evenkeel.$(NAMESPACE).svc:7400
            # The pod's own name may not resolve yet when it starts.
            - {name: EVENKEEL_BIND, value: 0.0.0.0}
            # Probes come from outside the pod.
            - {name: EVENKEEL_HTTP_BIND, value: 0.0.0.0}
            # Below the volume's top, which the node does not own and which may hold lost+found.
            - {name: EVENKEEL_DATA_DIR, value: /var/lib/evenkeel/data}
            - {name: EVENKEEL_TLS_DIR, value: /etc/evenkeel/tls}
          ports:
            - {name: grpc, containerPort: 7400}
            - {name: raft, containerPort: 7401}
            - {name: http, containerPort: 7402}
          # /status answers with or without a majority, so waiting for the others never gets a pod restarted.
          startupProbe:
            httpGet: {path: /status, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /status, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # Holds the disruption budget until this node has caught up.
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          # With no CPU limit the node reports its machine's load. With one, it reports this container's.
          resources:
            requests: {cpu: 250m, memory: 320Mi}
            limits: {memory: 320Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/evenkeel}
            # Not a subPath, which would never see a renewed certificate.
            - {name: tls, mountPath: /etc/evenkeel/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: tls
          secret: {secretName: evenkeel-tls, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
