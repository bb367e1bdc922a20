# shellcheck shell=bash
# Installs the real Slurm clients that the end-to-end tests run. Source toolchain.sh first.
#
# Tests skip a client that is not installed, so an installation that fails is a failure.

require_clients() {
  local cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/berth/toolchain-$HOSTTYPE
  local micromamba
  if [[ ! -e $cache/clients/.complete ]]; then
    _toolchain_find_micromamba
    if [[ -z $micromamba ]]; then
      echo "berth: skipping the tests with submitit and dask-jobqueue. To run them, first type:"
      echo "  $(_toolchain_micromamba_line)"
    else
      echo "berth: installing submitit and dask-jobqueue from conda-forge into $cache"
      rm -rf "${cache:?}/clients"
      _toolchain_conda_command clients
      "${REPLY[@]}" || return 1
      : >"$cache/clients/.complete"
    fi
  fi
  _clients_require_mpich
} </dev/null >&2

_clients_require_mpich() {
  type -P mpicc.mpich >/dev/null && return
  local root=()
  [[ $(id -u) == 0 ]] || root=(sudo -n)
  if type -P apt-get >/dev/null && ${root[@]+"${root[@]}"} true 2>/dev/null; then
    echo "berth: installing MPICH with apt-get"
    ${root[@]+"${root[@]}"} env DEBIAN_FRONTEND=noninteractive sh -c \
      'apt-get -qq update; apt-get -qq install -y --no-install-recommends mpich libmpich-dev'
  elif [[ -e $cache/mpich/.complete ]]; then
    return
  elif _toolchain_find_micromamba && [[ -n $micromamba ]]; then
    echo "berth: installing MPICH from conda-forge into $cache"
    rm -rf "${cache:?}/mpich"
    _toolchain_conda_command mpich
    "${REPLY[@]}" && : >"$cache/mpich/.complete"
  else
    echo "berth: skipping the tests with MPI. On Debian they need: apt-get install mpich libmpich-dev"
  fi
}
