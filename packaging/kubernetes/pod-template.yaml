# Optional: what a site adds to the pods of every batch job. Berth takes these fields, and no others.
#   metadata:         labels, annotations
#   spec:             volumes, tolerations, imagePullSecrets, serviceAccountName, priorityClassName, runtimeClassName,
#                     hostNetwork, hostIPC, hostAliases, dnsPolicy, dnsConfig, securityContext (but not the user)
#   first container:  env, envFrom, volumeMounts, volumeDevices, workingDir, imagePullPolicy, securityContext (likewise)
apiVersion: v1
kind: PodTemplate
metadata:
  name: berth-job
  namespace: berth-jobs
template:
  spec:
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    imagePullSecrets:
      - name: registry-login
    volumes:
      - name: home
        persistentVolumeClaim: {claimName: home}
    containers:
      # Kubernetes wants a name and an image here. The job's own replace them.
      - name: job
        image: unused
        # Left out, this would be Always, as for any image without a tag.
        imagePullPolicy: IfNotPresent
        # These win over the submitter's variables.
        env:
          - {name: HOME, value: /home/$(USER)}
        # A job that is submitted from a folder under a mount starts in that folder.
        volumeMounts:
          - {name: home, mountPath: /home}
