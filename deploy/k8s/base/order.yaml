apiVersion: apps/v1
kind: Deployment
metadata:
  name: order
  labels: {app: order}
spec:
  selector:
    matchLabels: {app: order}
  template:
    metadata:
      labels: {app: order}
    spec:
      securityContext: {runAsUser: 65532, runAsGroup: 65532}
      containers:
        - name: main
          image: seckill
          args: [order]
          ports:
            - {name: grpc, containerPort: 50051}
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: common}
            - secretRef: {name: database}
          # The CPU limit also bounds the passwords hashed at once, and so their memory.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {cpu: "4", memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: order
spec:
  # Headless, so that callers see every pod and spread their calls.
  clusterIP: None
  selector: {app: order}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: order
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: order}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: order
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: order}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900}
