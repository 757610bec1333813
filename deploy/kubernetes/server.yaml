apiVersion: v1
kind: Service
metadata: {name: suffice}
spec:
  selector: {app: suffice-server}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: suffice-server}
spec:
  replicas: 1
  selector:
    matchLabels: {app: suffice-server}
  template:
    metadata:
      labels: {app: suffice-server}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: server
          image: suffice
          envFrom:
            - configMapRef: {name: suffice}
            - secretRef: {name: suffice-services}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          args:
            - serve
            - /protocols
            - --data-root=/data
            - --worker=false
            - --listen=0.0.0.0:8642
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --allow-host=suffice,suffice.$(NAMESPACE),suffice.$(NAMESPACE).svc,suffice.$(NAMESPACE).svc.cluster.local
          env:
            - {name: SUFFICE_TOKEN, valueFrom: {secretKeyRef: {name: suffice-token, key: token}}}
            - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          ports:
            - {name: https, containerPort: 8642}
          livenessProbe: {httpGet: {path: /healthz, port: https, scheme: HTTPS}}
          readinessProbe: {httpGet: {path: /readyz, port: https, scheme: HTTPS}, timeoutSeconds: 6}
          resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {memory: 2Gi}}
          volumeMounts:
            - {name: home, mountPath: /var/lib/suffice}
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /data, readOnly: true}
            - {name: protocols, mountPath: /protocols, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: data, persistentVolumeClaim: {claimName: suffice-data, readOnly: true}}
        - {name: protocols, configMap: {name: suffice-protocols}}
        - {name: tls, secret: {secretName: suffice-tls, defaultMode: 288}} # 0440
