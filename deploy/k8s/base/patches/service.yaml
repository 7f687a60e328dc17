# How each of the three services is probed, spread, replaced and stopped.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # Cluster DNS may cache for 30 s, and callers must know a new pod before an old one goes.
  minReadySeconds: 30
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9081"
    spec:
      # 10 s of preStop, 20 s to drain, and 5 to spare.
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {}
          matchLabelKeys: [app, pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {}
          matchLabelKeys: [app, pod-template-hash]
      containers:
        - name: main
          ports:
            - {name: ops, containerPort: 9081}
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 5
          # Patient, so that a pod is not killed for being busy in a rush.
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # SIGTERM closes the listener at once, so callers must first learn that the pod is going.
          lifecycle:
            preStop:
              sleep: {seconds: 10}
