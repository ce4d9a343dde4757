#!/usr/bin/env bash
# Times context-diet beside its peers, and prints Markdown. Arguments name the suites to run; the default is all.
# It needs the generator and the corpus of $SHARED, Python 3 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/toolchain.sh

peers=${PEERS:-$TOOLS/peers}
[ -x "$peers/bin/agnix" ] || {
  python3 -m venv "$peers"
  "$peers/bin/pip" install -q agnix==0.59.3 claude-context-cost==1.7.0
}
[ -x "$peers/bin/agnix-lsp" ] ||
  CARGO_PROFILE_RELEASE_LTO=false cargo install agnix-lsp --version 0.60.3 --locked --root "$peers"
[ -x "$TOOLS/hyperfine/bin/hyperfine" ] ||
  micromamba create -y -q -p "$TOOLS/hyperfine" --override-channels -c conda-forge 'hyperfine>=1.19'

{ bash scripts/build.sh && bash scripts/install-browser.sh && bash scripts/install-editors.sh; } >&2
esbuild bench/main.ts --bundle --platform=node --log-level=warning --outfile=target/bench.cjs
PATH="$TOOLS/hyperfine/bin:$peers/bin:$PATH" SHARED=$(realpath "${SHARED:-../shared}") node target/bench.cjs "$@"
