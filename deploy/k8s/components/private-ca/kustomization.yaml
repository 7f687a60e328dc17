# Trusts ca.pem in the ConfigMap `private-ca`, as well as the public roots.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment|Job}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: any
      spec:
        template:
          spec:
            containers:
              - name: main
                env:
                  - {name: SSL_CERT_FILE, value: /etc/private-ca/ca.pem}
                  - {name: SSL_CERT_DIR, value: /etc/ssl/certs}
                volumeMounts:
                  - {name: private-ca, mountPath: /etc/private-ca, readOnly: true}
            volumes:
              - name: private-ca
                configMap: {name: private-ca}
