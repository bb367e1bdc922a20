# shellcheck shell=bash
# Starts a throwaway control plane with $hosts nodes, for the benchmarks that source it. A node has two PCIe roots, each
# with four GPUs and a NIC, so $requests claims for two GPUs and a NIC under one root take every NIC.
export LC_ALL=C
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$checkout/scripts/toolchain.sh"
source "$checkout/scripts/kubernetes.sh"
require_kubernetes
[[ -n ${BERTH_KUBERNETES_BIN:-} ]] || exit 1
requests=$((2 * hosts)) work=$(mktemp -d) scheduler='' unlimited=(--kube-api-{qps,burst}=5000)
export BERTH_HOME=$work/home
eval "$("$checkout/berth" env)"

exec {plane}> >(exec "$checkout/scripts/control-plane" "$work" >"$work/url")
plane_pid=$!
trap 'berth down --cancel-jobs 2>/dev/null || true; stop_kubernetes; rm -rf "$work"' EXIT
until [[ -s $work/url ]]; do kill -0 $plane_pid; sleep 0.2; done
url=$(<"$work/url") core=api/v1 resource=apis/resource.k8s.io/v1
# The server indents its answers for curl's own user agent.
printf '%s\n' silent show-error fail 'user-agent bench' 'noproxy *' "cacert $work/server.crt" "oauth2-bearer $(cut -d, -f1 "$work/tokens")" >"$work/curl"

rate() { awk -v count="$1" -v from="$2" -v to="$3" 'BEGIN { printf "%.1f", count / (to - from) }'; }
kubectl() { "$BERTH_KUBERNETES_BIN/kubectl" --kubeconfig="$work/admin.kubeconfig" --cache-dir="$work/cache" "$@"; }
api() { curl -K "$work/curl" "$url/$1" "${@:2}"; }

start_kube_scheduler() {
  "$BERTH_KUBERNETES_BIN/kube-scheduler" --kubeconfig="$work/admin.kubeconfig" --leader-elect=false --secure-port=0 "$@" \
    &>"$work/scheduler.log" {plane}>&- &
  scheduler=$!
}

stop_kube_scheduler() {
  [[ -z $scheduler ]] || { kill "$scheduler" && wait "$scheduler"; } || true
  scheduler=''
}

stop_kubernetes() {
  stop_kube_scheduler
  [[ -z $plane_pid ]] || { kill "$plane_pid" && wait "$plane_pid"; } || true
  plane_pid=''
}

# object COLLECTION NAME FIELDS prints a line for create.
object() { echo "$1 {metadata: {name: $2}, ${3//$'\n'/}}"; }

# Through curl, since kubectl limits its own rate.
create() {
  awk -v url="$url" -v common="$work/curl" '{ path = $1; $1 = ""; gsub(/"/, "\\\"")
    printf "%sconfig %s\nurl %s/%s\nheader \"Content-Type: application/yaml\"\noutput /dev/null\ndata \"%s\"\n",
      (NR > 1 ? "next\n" : ""), common, url, path, $0 }' | curl --no-progress-meter --fail-early --parallel --parallel-max 8 -K -
}

slice() {
  local devices='' number
  for ((number = 0; number < $3; number++)); do
    devices+="{name: $2$number, attributes: {resource.kubernetes.io/pcieRoot: {string: 'pci0000:$((2 * number / $3))0'}}},"
  done
  object $resource/resourceslices "$1-$2" \
    "spec: {driver: $2.example.com, nodeName: $1, pool: {name: $1, generation: 1, resourceSliceCount: 1}, devices: [$devices]}"
}

classes() {
  for kind in gpu nic; do
    object $resource/deviceclasses $kind "spec: {selectors: [{cel: {expression: 'device.driver == \"$kind.example.com\"'}}]}"
  done
}

claims() {
  for name in $(seq -f p%g $requests); do
    object $resource/namespaces/default/resourceclaims "$name" "spec: {devices: {constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}],
      requests: [{name: gpus, exactly: {deviceClassName: gpu, count: 2}}, {name: nic, exactly: {deviceClassName: nic}}]}}"
  done
}

# pods SCHEDULER
pods() {
  for name in $(seq -f p%g $requests); do
    object $core/namespaces/default/pods "$name" "spec: {schedulerName: $1, resourceClaims: [{name: all, resourceClaimName: $name}],
      containers: [{name: main, image: none, resources: {claims: [{name: all}]}}]}"
  done
}

# Creates what the command prints, and sets $seconds to how long it then is until every pod is bound.
time_bindings() {
  "$@" >"$work/objects"
  local events watcher start bound
  exec {events}< <(exec curl -K "$work/curl" -N -m 900 "$url/$core/namespaces/default/pods?watch=1&fieldSelector=spec.nodeName!=")
  watcher=$! start=$EPOCHREALTIME
  create <"$work/objects"
  bound=$(grep -c -m $requests '^{"type":"ADDED"' <&$events)
  seconds=$(awk "BEGIN { printf \"%.2f\", $EPOCHREALTIME - $start }")
  kill $watcher
  exec {events}<&-
  ((bound == requests))
}

for host in $(seq -f n%g "$hosts"); do
  slice "$host" gpu 8
  slice "$host" nic 2
  object $core/nodes "$host" "status: {capacity: {cpu: '64', memory: 512Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}"
done | create
until api $core/namespaces/default/serviceaccounts/default &>/dev/null; do sleep 0.2; done
