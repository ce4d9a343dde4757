#!/usr/bin/env bash
# Builds the data files that are loaded only when needed.
set -euo pipefail
mkdir -p pkg/assets
