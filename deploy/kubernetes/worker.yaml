apiVersion: apps/v1
kind: Deployment
metadata: {name: suffice-worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app: suffice-worker}
  template:
    metadata:
      labels: {app: suffice-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: worker
          image: suffice
          envFrom:
            - configMapRef: {name: suffice}
            - secretRef: {name: suffice-services}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          args: [worker]
          resources: {requests: {cpu: "2", memory: 1Gi}, limits: {memory: 4Gi}}
          volumeMounts:
            - {name: home, mountPath: /var/lib/suffice}
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /data, readOnly: true}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: data, persistentVolumeClaim: {claimName: suffice-data, readOnly: true}}
