# Each server takes only the services that use it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app: redis}
  ingress:
    - from:
        - podSelector: {matchLabels: {app: gateway}}
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rabbitmq
spec:
  podSelector:
    matchLabels: {app: rabbitmq}
  ingress:
    - from:
        - podSelector: {matchLabels: {app: gateway}}
        - podSelector: {matchLabels: {app: order}}
        - podSelector: {matchLabels: {app: notification}}
      ports: [{port: 5672}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mysql
spec:
  podSelector:
    matchLabels: {app: mysql}
  ingress:
    - from:
        - podSelector: {matchLabels: {app: order}}
        - podSelector: {matchLabels: {app: notification}}
        - podSelector: {matchLabels: {app: migrate}}
      ports: [{port: 3306}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mailpit
spec:
  podSelector:
    matchLabels: {app: mailpit}
  ingress:
    - from:
        - podSelector: {matchLabels: {app: notification}}
      ports: [{port: 1025}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: notification-to-mailpit
spec:
  podSelector:
    matchLabels: {app: notification}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: {matchLabels: {app: mailpit}}
      ports: [{port: 1025}]
