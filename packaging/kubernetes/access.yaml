# Berth's account, with the permissions that it needs and no others, and the namespace of its batch jobs.
apiVersion: v1
kind: Namespace
metadata:
  name: berth
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: Namespace
metadata:
  name: berth-jobs
  labels:
    # Berth's pods meet `restricted`, unless root submits them or the template adds an NFS volume or a capability.
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/audit: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: berth
  namespace: berth
---
# As a scheduler, for pods of any namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: berth-scheduler
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  # A cancelled, preempted or overdue job's pod is deleted.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  - apiGroups: [""]
    resources: [pods/binding, events]
    verbs: [create]
  # For the condition that says why a pod waits.
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceslices, deviceclasses]
    verbs: [list, watch]
  # The update adds and removes a finalizer.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [list, watch, update]
  # From Kubernetes 1.36, writing an allocation takes the second as well.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims/status, resourceclaims/binding]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: berth-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-scheduler}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: berth}
---
# For batch jobs. Their Secrets hold users' environments, so let nobody read Secrets or create pods here.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: berth-jobs
  namespace: berth-jobs
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: berth-jobs
  namespace: berth-jobs
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: berth-jobs}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: berth}
---
# Gives each pod of a job a name in DNS, such as the one in MASTER_ADDR.
apiVersion: v1
kind: Service
metadata:
  name: berth
  namespace: berth-jobs
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    berth/batch: "true"
