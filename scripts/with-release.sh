#!/usr/bin/env bash
# Runs a command with MEMORA_RELEASE set to a built checkout of the release that began format 1.
# Unless that names one already, it is made from this repository's history and removed afterwards.
set -euo pipefail
commit=ccaf4eefdefe828fee2cd5c6b6e5e2e09769487a

if [ -z "${MEMORA_RELEASE:-}" ]; then
  MEMORA_RELEASE=$(mktemp -d)
  trap 'rm -rf "$MEMORA_RELEASE"' EXIT
  git clone --quiet --no-checkout "$(dirname "$0")/.." "$MEMORA_RELEASE"
  git -C "$MEMORA_RELEASE" checkout --quiet --detach "$commit"
  (cd "$MEMORA_RELEASE" && node scripts/install.js && npm run --silent build)
fi
if [ "$(git -C "$MEMORA_RELEASE" rev-parse HEAD)" != "$commit" ]; then
  echo "MEMORA_RELEASE must be a checkout of $commit." >&2
  exit 1
fi
MEMORA_RELEASE=$(cd "$MEMORA_RELEASE" && pwd) "$@"
