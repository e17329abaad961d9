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
  # Each extra has its own stamp, so a script that needs fewer installs nothing. Tests run those
  # scripts, and installing again would take the project away from the tests beside them.
  local extra wanted is_installed=yes
  wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
  for extra in base ${extras//,/ }; do
    [[ $(cat "$venv/installed-$extra" 2>/dev/null) == "$wanted" ]] || is_installed=
  done
  if [[ -z $is_installed ]]; then
    echo "Installing Sevens into .venv" >&2
    "$venv/bin/pip" install --quiet --disable-pip-version-check \
      --constraint "$root/constraints.txt" --editable "$root${extras:+[$extras]}" >&2
    for extra in base ${extras//,/ }; do echo "$wanted" >"$venv/installed-$extra"; done
  fi
  export PATH=$venv/bin:$PATH
}

# need PROGRAM[:PACKAGE]...: install the programs that are missing, from the system's packages.
need() {
  local each missing=()
  PATH=$PATH:/usr/sbin
  for each in "$@"; do
    command -v "${each%:*}" >/dev/null || missing+=("${each#*:}")
  done
  [[ ${#missing[@]} == 0 ]] || install_packages "${missing[@]}"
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

# install_postgresql: its server, which Debian keeps off the PATH. Tests start their own.
install_postgresql() {
  command -v postgres >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null ||
    install_packages postgresql
}

# install_from_conda COMMAND PROGRAM[=VERSION]: a program of conda-forge's, as COMMAND in .venv.
install_from_conda() {
  command -v "$1" >/dev/null && return
  command -v micromamba >/dev/null || return
  echo "Installing $2" >&2
  micromamba create --yes --quiet --prefix "$venv/conda/$1" --channel conda-forge "$2" >&2 || return
  # The folder's other programs, such as openssl, must not hide the system's.
  ln -sf "../conda/$1/bin/${2%=*}" "$venv/bin/$1"
}

# install_other_stores: servers that Debian 12 has no package for. Without one, its tests skip.
install_other_stores() {
  install_from_conda valkey-server valkey-server || (need valkey-server) ||
    echo "With no Valkey, its tests are skipped." >&2
  install_from_conda redis-server-6 redis-server=6.2 ||
    echo "With no Redis 6, the test that it is refused is skipped." >&2
}

# install_node [FOLDER]: a folder's locked npm packages, by default the TypeScript client's.
install_node() {
  need npm
  node -e 'process.exit(Number(parseInt(process.versions.node) < 20))' ||
    fail "This needs Node 20 or later, and the one on the PATH is $(node --version)."
  local folder=$root/${1:-clients/typescript}
  if ! cmp -s "$folder/package-lock.json" "$folder/node_modules/installed.json"; then
    (cd "$folder" && npm ci --no-audit --no-fund --loglevel=error >&2)
    cp "$folder/package-lock.json" "$folder/node_modules/installed.json"
  fi
}
