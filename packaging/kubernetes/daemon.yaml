# Runs Berth inside the cluster. Apply access.yaml first, and set the image to your build of the Containerfile.
# Commands run in its pod: kubectl -n berth exec berth-0 -- squeue
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: berth
  namespace: berth
spec:
  # Two would each give out the same devices.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
  template:
    metadata:
      labels: {app.kubernetes.io/name: berth}
    spec:
      serviceAccountName: berth
      # The variables of a Service named berth would look like Berth's own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: berth
          image: berth:0.1.0
          env:
            - {name: BERTH_KUBERNETES_NAMESPACE, value: berth-jobs}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          readinessProbe:
            exec: {command: [sinfo, --noheader]}
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
