#!/usr/bin/env bash
# Installs the servers and tools that the tests use, where it can, and names those that it could not.
# Debian's packages need root or passwordless sudo; conda-forge's need micromamba, and go in .tools/.
set -uo pipefail
cd "$(dirname "$0")/.."

have() {
  PATH="$PATH:/usr/sbin$(printf ':%s' /usr/lib/postgresql/*/bin "$PWD"/.tools/*/bin)" command -v "$1" >/dev/null
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo --non-interactive "$@"; fi
}

from_debian() {
  command -v apt-get >/dev/null || return 1
  [ -n "${updated:-}" ] || { as_root apt-get update -qq && updated=yes; } || return 1
  # The tests start their own servers, so the system is told not to start these now.
  as_root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 SYSTEMD_OFFLINE=1 \
    apt-get install -y -qq --no-install-recommends "$1" >/dev/null
}

from_conda() {
  command -v micromamba >/dev/null && micromamba create -y -q -p "$PWD/.tools/$1" -c conda-forge "$1" >/dev/null
}

# need PROGRAM DEBIAN_PACKAGE CONDA_PACKAGE, with - where there is no such package.
need() {
  have "$1" && return
  echo "Installing $1"
  [ "$2" != - ] && from_debian "$2" && return
  [ "$3" != - ] && from_conda "$3" && return
  echo "Could not install $1. The tests that need it will be skipped, or in CI, will fail." >&2
}

need initdb postgresql postgresql
need pgbouncer pgbouncer -
need buf - buf
need grpcurl - grpcurl
need mariadbd mariadb-server -
need redis-server redis-server redis-server
need mongod - mongodb
need clickhouse-server clickhouse-server -
need chromium chromium -
need prometheus prometheus prometheus
need promtool prometheus prometheus
need helm - kubernetes-helm
need docker-compose - docker-compose
if [ "${1:-}" = deploy ]; then
  need etcd - etcd
  need kube-apiserver - kubernetes-server
fi

version=$(ls /usr/lib/postgresql 2>/dev/null | sort -n | tail -n 1)
if [ -n "$version" ] && [ ! -e "/usr/share/postgresql/$version/extension/hypopg.control" ]; then
  from_debian "postgresql-$version-hypopg" || echo "Could not install HypoPG. Its tests will be skipped." >&2
fi
