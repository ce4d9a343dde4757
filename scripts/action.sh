#!/usr/bin/env bash
# The body of action.yml, which sets its variables.
set -euo pipefail

program=${PROGRAM:-$GITHUB_ACTION_PATH/pkg/dist/cli.cjs}
flags=()
if [ -n "$BASE" ]; then
  # The default checkout is one commit deep.
  if ! git -C "$DIRECTORY" cat-file -e --end-of-options "$BASE^{tree}" 2>/dev/null; then
    git -C "$DIRECTORY" fetch --quiet --no-tags --depth=1 --end-of-options origin "${BASE#origin/}"
    BASE=$(git -C "$DIRECTORY" rev-parse FETCH_HEAD)
  fi
  flags+=("--base=$BASE")
fi
if [ "$STRICT" = true ]; then flags+=(--strict); fi

status=0
check() {
  "$program" check --format "$1" ${flags[@]+"${flags[@]}"} -- "$DIRECTORY" || status=$?
  [ "$status" -le 1 ] || exit "$status"
}

results=$(mktemp -d "$RUNNER_TEMP/context-diet.XXXXXX")
check github
check sarif >"$results/findings.sarif"
check markdown >"$results/findings.md"
cat "$results/findings.md" >>"$GITHUB_STEP_SUMMARY"
printf 'sarif=%s\nmarkdown=%s\n' "$results/findings.sarif" "$results/findings.md" >>"$GITHUB_OUTPUT"

comment() {
  local issues="repos/$GITHUB_REPOSITORY/issues" own
  own=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
    --jq '.[] | select(.user.type == "Bot" and (.body | startswith("<!-- context-diet -->"))) | .id') || return
  if [ -n "$own" ]; then
    gh api --silent --method PATCH "$issues/comments/${own%%$'\n'*}" --field "body=@$results/findings.md"
  else
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$results/findings.md"
  fi
}
# A fork's token can't write, and that is no fault of the change.
if [ -n "$PULL_REQUEST" ]; then comment || echo "::warning::Can't comment; the findings are in the job summary."; fi
exit "$status"
