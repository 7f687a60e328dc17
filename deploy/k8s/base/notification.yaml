apiVersion: apps/v1
kind: Deployment
metadata:
  name: notification
  labels: {app: notification}
spec:
  # Not autoscaled, as the limit on mails a second is for each process.
  replicas: 2
  selector:
    matchLabels: {app: notification}
  template:
    metadata:
      labels: {app: notification}
    spec:
      securityContext: {runAsUser: 65532, runAsGroup: 65532}
      containers:
        - name: main
          image: seckill
          args: [notification]
          ports:
            - {name: grpc, containerPort: 50051}
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: common}
            - secretRef: {name: database}
            - secretRef: {name: notification}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: notification
spec:
  # Headless, so that callers see every pod and spread their calls.
  clusterIP: None
  selector: {app: notification}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: notification
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: notification}
