# shellcheck shell=bash
# Finds or installs PostgreSQL's programs, and exports their folder as BERTH_POSTGRES_BIN. The tests
# start servers of their own with them, and touch no other. Source toolchain.sh and clients.sh first.

require_postgres() {
  local cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/berth/toolchain-$HOSTTYPE
  local micromamba
  _postgres_find && return
  if can_apt; then
    apt_install postgresql || true
    _postgres_find && return
  fi
  _toolchain_find_micromamba
  if [[ -z $micromamba ]]; then
    echo "berth: skipping the tests with PostgreSQL. On Debian they need: apt-get install postgresql"
    return
  fi
  echo "berth: installing PostgreSQL from conda-forge into $cache"
  rm -rf "${cache:?}/postgres"
  _toolchain_conda_command postgres
  "${REPLY[@]}" && : >"$cache/postgres/.complete" && _postgres_find
} </dev/null >&2

_postgres_find() {
  local initdb candidates=("${BERTH_POSTGRES_BIN:-/nonexistent}/initdb" /usr/lib/postgresql/*/bin/initdb "$(type -P initdb)")
  [[ ! -e $cache/postgres/.complete ]] || candidates+=("$cache/postgres/bin/initdb")
  for initdb in "${candidates[@]}"; do
    if [[ -x $initdb ]]; then
      export BERTH_POSTGRES_BIN=${initdb%/*}
      return
    fi
  done
  return 1
}
