#!/bin/sh
# scripts/package puts this at the top of each maintainer script.
set -e
state=/var/lib/berth

has_systemd() { [ -z "${DPKG_ROOT:-}" ] && [ -d /run/systemd/system ]; }

is_service() { has_systemd && systemctl --quiet is-active berth.service; }

# Sets $daemon to the system instance's process, if it runs from this package. A stale pid may be anyone's.
find_daemon() {
  [ -z "${DPKG_ROOT:-}" ] && daemon=$(cat $state/daemon.pid 2>/dev/null) && is_alive
}

is_alive() { grep -qsxzF -e -Dberth.installation=/usr/lib/berth "/proc/$daemon/cmdline"; }

# Only the daemon is signalled, so its jobs run on.
stop_daemon() {
  kill "$daemon" || true
  for _ in $(seq 300); do
    is_alive || return 0
    sleep 0.1
  done
  return 1
}
