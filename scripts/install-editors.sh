#!/usr/bin/env bash
# Installs the real editors that tests/editor drives, once. CODE_SERVER and NEOVIM name other copies.
set -euo pipefail
tools=${CONTEXT_DIET_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/context-diet-tools}

install() {
  local package=$1 version=$2 folder="$tools/$1"
  [ -e "$folder/.installed-$version" ] && return
  command -v micromamba >/dev/null || {
    echo "The editor tests need $package $version. Install micromamba, or set CODE_SERVER and NEOVIM." >&2
    exit 1
  }
  rm -rf "$folder"
  micromamba create -y -q -p "$folder" --override-channels -c conda-forge "$package=$version"
  touch "$folder/.installed-$version"
}

[ -n "${CODE_SERVER:-}" ] || install code-server 4.114.0
[ -n "${NEOVIM:-}" ] || install nvim 0.12.2
