# shellcheck shell=bash
# Finds or installs a Kubernetes control plane's programs, and exports their folder as BERTH_KUBERNETES_BIN. The tests
# start a control plane of their own with them, and touch no other. Source toolchain.sh first.

require_kubernetes() {
  local cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/berth/toolchain-$HOSTTYPE
  local micromamba
  _kubernetes_find && return
  _toolchain_find_micromamba
  if [[ -z $micromamba ]]; then
    echo "berth: skipping the tests with Kubernetes. They need micromamba, which installs a control plane:"
    echo "  $(_toolchain_micromamba_line)"
    return
  fi
  echo "berth: installing Kubernetes and etcd from conda-forge into $cache"
  rm -rf "${cache:?}/kubernetes"
  _toolchain_conda_command kubernetes
  "${REPLY[@]}" && : >"$cache/kubernetes/.complete" && _kubernetes_find
} </dev/null >&2

_kubernetes_find() {
  local folder program candidates=("${BERTH_KUBERNETES_BIN:-/nonexistent}")
  [[ ! -e $cache/kubernetes/.complete ]] || candidates+=("$cache/kubernetes/bin")
  for folder in "${candidates[@]}"; do
    for program in etcd kubectl kube-{apiserver,controller-manager,scheduler}; do
      [[ -x $folder/$program ]] || continue 2
    done
    export BERTH_KUBERNETES_BIN=$folder
    return
  done
  unset BERTH_KUBERNETES_BIN
  return 1
}
