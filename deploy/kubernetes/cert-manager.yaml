# The secret that the pods mount, and an administrator's, from a CA that serves this cluster alone.
# Whoever may create a Certificate in this namespace can make an administrator.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: evenkeel-self-signed
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: evenkeel-ca
spec:
  isCA: true
  commonName: Evenkeel CA
  secretName: evenkeel-ca
  duration: 87600h
  # A renewed CA keeps its key, so nodes whose secrets are renewed at different times still trust one another.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: evenkeel-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: evenkeel
spec:
  ca: {secretName: evenkeel-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: evenkeel
spec:
  # Any node of this cluster.
  commonName: "*"
  subject:
    organizationalUnits: [evenkeel-node]
  # For gRPC clients that check host names. Put your namespace in place of "default".
  dnsNames:
    - evenkeel
    - evenkeel.default.svc
    - evenkeel.default.svc.cluster.local
    - "*.evenkeel.default.svc"
    - "*.evenkeel.default.svc.cluster.local"
  usages: [digital signature, server auth, client auth]
  secretName: evenkeel-tls
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: evenkeel}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: evenkeel-admin
spec:
  commonName: admin
  subject:
    organizationalUnits: [evenkeel-admin]
  usages: [digital signature, client auth]
  secretName: evenkeel-admin-tls
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: evenkeel}
