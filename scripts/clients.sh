# shellcheck shell=bash
# Installs the real Slurm clients, the browser and the small tools that the end-to-end tests run. Source toolchain.sh first.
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
  _clients_require_mpich || return 1
  _clients_require chromedriver "the portal in a browser" chromium chromium-driver fonts-dejavu-core &&
    _clients_require ip "network namespaces" iproute2 &&
    _clients_require curl "the portal's TLS" curl &&
    _clients_require openssl "the portal's TLS" openssl
} </dev/null >&2

can_apt() { type -P apt-get >/dev/null && { [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null; }; }

apt_install() {
  local root=()
  [[ $(id -u) == 0 ]] || root=(sudo -n)
  echo "berth: installing $* with apt-get"
  ${root[@]+"${root[@]}"} env DEBIAN_FRONTEND=noninteractive sh -c \
    'apt-get -qq update; apt-get -qq install -y --no-install-recommends "$@"' sh "$@"
}

# _clients_require PROGRAM WHAT_NEEDS_IT PACKAGE...
_clients_require() {
  type -P "$1" >/dev/null && return
  if can_apt; then apt_install "${@:3}"; else echo "berth: the tests of $2 need, on Debian: apt-get install ${*:3}"; fi
}

_clients_require_mpich() {
  type -P mpicc.mpich >/dev/null && return
  if can_apt; then
    apt_install mpich libmpich-dev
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
