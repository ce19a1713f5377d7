# Three nodes that find each other by DNS and keep no disk. Use this or evenkeel.yaml; see docs/deployment.md.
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
kind: Deployment
metadata:
  name: evenkeel
spec:
  replicas: 3
  # An old pod stops only once its replacement is a member.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  minReadySeconds: 5
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
  template:
    metadata:
      labels:
        app.kubernetes.io/name: evenkeel
    spec:
      automountServiceAccountToken: false
      # On SIGTERM a leader hands over first, and the node leaves. Keep this well above drain-timeout.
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
          # Or the pods of a rollout would be spread against the old ones, which are about to go.
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: evenkeel
      containers:
        - name: evenkeel
          image: evenkeel:0.1.0
          args: [serve]
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - {name: EVENKEEL_DISCOVERY_DNS, value: "evenkeel.$(NAMESPACE).svc:7400"}
            # No more than replicas.
            - {name: EVENKEEL_DISCOVERY_EXPECT, value: "3"}
            # A pod's address can pass to a pod of another cluster.
            - {name: EVENKEEL_CLUSTER, value: "evenkeel-$(NAMESPACE)"}
            # kubectl port-forward connects to the pod's loopback.
            - {name: EVENKEEL_BIND, value: 0.0.0.0}
            # Probes come from outside the pod.
            - {name: EVENKEEL_HTTP_BIND, value: 0.0.0.0}
            # Below the volume's top, which the node does not own.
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
          # Holds a rollout, and the disruption budget, until this node has caught up.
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
        # It outlasts a restart of the container, but not the pod.
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
        - name: tls
          secret: {secretName: evenkeel-tls, defaultMode: 0440}
