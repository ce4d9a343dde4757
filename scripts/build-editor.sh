#!/usr/bin/env bash
# Bundles the language server and, without --dev, packages the extension.
set -euo pipefail
