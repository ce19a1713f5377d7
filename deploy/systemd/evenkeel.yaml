# /etc/evenkeel/evenkeel.yaml. Only the id differs from machine to machine.
id: n1
members:
  n1: 10.0.0.1:7400
  n2: 10.0.0.2:7400
  n3: 10.0.0.3:7400
data-dir: /var/lib/evenkeel
tls:
  dir: /etc/evenkeel/tls
