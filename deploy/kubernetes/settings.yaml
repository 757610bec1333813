apiVersion: v1
kind: ConfigMap
metadata: {name: suffice}
data:
  SUFFICE_TEMPORAL: temporal-frontend.temporal:7233
  TEMPORAL_NAMESPACE: default
  SUFFICE_STORE: s3://suffice/main
  AWS_ENDPOINT_URL: https://s3.example.org
  AWS_REGION: us-east-1
