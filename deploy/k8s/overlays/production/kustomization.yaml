# The services alone. The URLs of managed or operator-run servers go in secrets/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: seckill
resources:
  - ../../base
  - ingress.yaml
images:
  - {name: seckill, newName: registry.example.com/seckill, newTag: "0.1.0"}
secretGenerator:
  - {name: common, envs: [secrets/common.env]}
  - {name: gateway, envs: [secrets/gateway.env]}
  - {name: database, envs: [secrets/database.env]}
  - {name: notification, envs: [secrets/notification.env]}
  - {name: migrate, envs: [secrets/migrate.env]}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - SECKILL_PUBLIC_URL=https://sale.example.com
      - SECKILL_MAIL_FROM=Shop <shop@example.com>
# For servers whose certificates come from a private CA:
#  - {name: private-ca, files: [ca.pem]}
#components: [../../components/private-ca]
