#!/usr/bin/env bash
# Plans, applies and undoes a diet on each heavy repository of the corpus.
set -euo pipefail
node scripts/shared-checks/diet.mjs "$SHARED/corpus" "$CORPUS/repos"
