# The server and its workers, against a Temporal and an S3 that you already run. docs/operations.md lists the
# secrets, protocols and volume to create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [settings.yaml, server.yaml, worker.yaml]
images:
  - {name: suffice, newName: registry.example.org/suffice, newTag: "1"}
