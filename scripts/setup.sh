# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing and builds what is stale.
# It talks on stderr only, leaves stdin alone, and says nothing when all is current.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ERRKB_BUILD_DIR:-$root/build}
export CCACHE_BASEDIR=$root # So that other checkouts, and pip's, share the objects.

fail() {
  echo "errkb: $*" >&2
  exit 2
}

# Debian's own Python sees Debian's packages, which one from pyenv or conda does not.
system_python() {
  if [ -x /usr/bin/python3 ]; then /usr/bin/python3 "$@"; else python3 "$@"; fi
}

is_installed() {
  local package
  for package in ${1//|/ }; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep 'ok installed' >/dev/null && return 0
  done
  return 1
}

# install_missing PACKAGE...: off Debian and its relatives, CMake names what is missing.
install_missing() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("${package%%|*}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  local advice="packages are missing; as root, run: apt-get install ${missing[*]}"
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || fail "$advice"
    as_root=(sudo)
  fi
  echo "errkb: installing ${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, yet the install may still work.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null || fail "$advice"
}

# install_packages PURPOSE
install_packages() {
  local packages
  mapfile -t packages < <(sed -n "s/^$1 //p" "$root/scripts/packages.txt")
  install_missing "${packages[@]}"
}

# Debian's Python and its packages, with those of requirements.txt over them.
python_tools=$root/build/python-tools
install_python_tools() {
  install_missing python3-venv
  mkdir -p "$python_tools"
  (
    flock 9
    ! cmp -s "$root/scripts/requirements.txt" "$python_tools/installed" || exit 0
    system_python -m venv --system-site-packages "$python_tools" &&
      "$python_tools/bin/python" -m pip install -q -r "$root/scripts/requirements.txt" &&
      cp "$root/scripts/requirements.txt" "$python_tools/installed"
  ) 9>"$python_tools/lock" >&2 </dev/null || fail "cannot install scripts/requirements.txt"
}

# use_sanitizer address|thread: what follows builds with it, in a folder of its own.
use_sanitizer() {
  install_packages sanitize
  build=$root/build-$1
  ERRKB_CMAKE_OPTIONS=-DERRKB_SANITIZE=$1
}

is_current() {
  [ -x "$build/errkb" ] && [ -e "$build/built" ] &&
    [ -z "$(cd "$root" && find CMakeLists.txt cmake include kb schema signatures src \
      -newer "$build/built" -print -quit)" ]
}

configure() {
  # A build folder that was moved or copied with its checkout still names the old place.
  grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" ||
    rm -f "$build/CMakeCache.txt"
  local options=()
  if [ ! -e "$build/CMakeCache.txt" ]; then
    read -ra options <<<"${ERRKB_CMAKE_OPTIONS:-}"
    if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  elif [ -e "$build/build.ninja" ] || [ -e "$build/Makefile" ]; then
    return 0
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${options[@]}"
}

# build_target TARGET: one build at a time, however many scripts ask at once.
build_target() {
  mkdir -p "$build" || fail "cannot create $build"
  (
    flock 9
    if [ "$1" = all ] && is_current; then exit 0; fi
    install_packages build
    touch "$build/started"
    configure && cmake --build "$build" --parallel "$(nproc)" --target "$1" || exit
    if [ "$1" = all ]; then mv "$build/started" "$build/built"; fi
  ) 9>"$build/lock" >&2 </dev/null || fail "the build failed"
}

build_if_stale() {
  is_current || build_target all
}
