# The services with one of each server, small enough for a laptop. Anybody can pay with nothing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: seckill-dev
resources:
  - ../../base
  - redis.yaml
  - rabbitmq.yaml
  - mysql.yaml
  - mailpit.yaml
  - network.yaml
components:
  - ../../components/restricted
images:
  - {name: seckill, newTag: dev}
secretGenerator:
  - {name: common, envs: [secrets/common.env]}
  - {name: gateway, envs: [secrets/gateway.env]}
  - {name: database, envs: [secrets/database.env]}
  - {name: notification, envs: [secrets/notification.env]}
  - {name: migrate, envs: [secrets/migrate.env]}
  - {name: redis, envs: [secrets/redis.env]}
  - {name: rabbitmq, envs: [secrets/rabbitmq.env]}
  - {name: mysql, envs: [secrets/mysql.env]}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - SECKILL_PUBLIC_URL=http://localhost:8080
      - SECKILL_MAIL_FROM=Shop <shop@example.com>
      - SECKILL_SANDBOX_CHECKOUT=on
      - SECKILL_LOG_FORMAT=text
patches:
  - target: {kind: Deployment, name: gateway|order|notification}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests, value: {cpu: 100m, memory: 64Mi}}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/maxReplicas, value: 2}
