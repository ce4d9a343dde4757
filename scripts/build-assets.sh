#!/usr/bin/env bash
# Builds the data files that are loaded only when needed.
set -euo pipefail
mkdir -p pkg/assets
if [ ! pkg/assets/o200k.bin -nt scripts/token-tables/o200k.mjs ]; then
  node scripts/token-tables/o200k.mjs pkg/assets/o200k.bin
fi
