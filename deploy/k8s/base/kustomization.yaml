# What every overlay shares. An overlay adds the Secrets and the shop's settings.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - migrate.yaml
  - order.yaml
  - notification.yaml
  - gateway.yaml
  - network.yaml
components:
  - ../components/restricted
patches:
  - path: patches/service.yaml
    target: {kind: Deployment}
configMapGenerator:
  - name: settings
    literals:
      - SECKILL_HTTP_ADDR=0.0.0.0:8080
      - SECKILL_GRPC_ADDR=0.0.0.0:50051
      - SECKILL_OPS_ADDR=0.0.0.0:9081
      - SECKILL_ORDER_URL=http://order:50051
      - SECKILL_NOTIFICATION_URL=http://notification:50051
      - SECKILL_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
      - SECKILL_LOG_FORMAT=json
