# shellcheck shell=bash
# Sourced by the other scripts, which each do their own set-up from a fresh clone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

fail() {
  echo "Error: $*" >&2
  exit 1
}

# install_python [EXTRAS]: the project and its locked dependencies, in .venv and on the PATH.
install_python() {
  local extras=${1:-} python
  if [[ ! -x $venv/bin/pip ]]; then
    for python in python3 python3.{14,13,12,11} ""; do
      "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    [[ -n $python ]] || fail "Sevens needs Python 3.11 or later."
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$python-venv"
    "$python" -m venv "$venv"
  fi
  local stamp=$venv/installed-$extras wanted
  wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
  if [[ $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
    echo "Installing Sevens into .venv" >&2
    "$venv/bin/pip" install --quiet --disable-pip-version-check \
      --constraint "$root/constraints.txt" --editable "$root${extras:+[$extras]}" >&2
    echo "$wanted" >"$stamp"
  fi
  export PATH=$venv/bin:$PATH
}

# need PROGRAM [PACKAGE]: install a program from the system's packages, if it is missing.
need() {
  PATH=$PATH:/usr/sbin
  command -v "$1" >/dev/null || install_packages "${2:-$1}"
}

install_packages() {
  command -v apt-get >/dev/null || fail "Install $* with your package manager, then try again."
  local sudo=
  [[ $EUID == 0 ]] || sudo=sudo
  echo "Installing $*" >&2
  [[ -n ${package_lists_updated:-} ]] || $sudo apt-get update -qq >&2
  package_lists_updated=yes
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

# install_valkey: from conda-forge where there is micromamba, since Debian 12 has no package for it.
install_valkey() {
  command -v valkey-server >/dev/null && return
  if command -v micromamba >/dev/null; then
    echo "Installing valkey-server" >&2
    micromamba create --yes --quiet --prefix "$venv/valkey" --channel conda-forge valkey-server >&2
    # The folder also has a redis-server and an openssl, which must not hide the real ones.
    ln -sf ../valkey/bin/valkey-server "$venv/bin"
  else
    (install_packages valkey-server) || echo "With no valkey-server, its test is skipped." >&2
  fi
}

# install_node [FOLDER]: a folder's locked npm packages, by default the TypeScript client's.
install_node() {
  need npm
  local folder=$root/${1:-clients/typescript}
  if ! cmp -s "$folder/package-lock.json" "$folder/node_modules/installed.json"; then
    (cd "$folder" && npm ci --no-audit --no-fund --loglevel=error >&2)
    cp "$folder/package-lock.json" "$folder/node_modules/installed.json"
  fi
}
