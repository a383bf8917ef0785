#!/usr/bin/env bash
# Runs a command beside a real S3 server: SeaweedFS, on loopback. Installs it with micromamba if need be.
#   scripts/with-s3.sh npm test
set -euo pipefail

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/memora-pwa/seaweedfs
weed=$(command -v weed || echo "$prefix/bin/weed")
if [ ! -x "$weed" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "This needs SeaweedFS's \`weed\` on PATH, or micromamba to install it." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge seaweedfs >&2
fi

data=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill -9 "$server"; wait "$server"; } 2>/dev/null || true; rm -rf "$data"' EXIT
cat >"$data/s3.json" <<'JSON'
{"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
  "credentials": [{"accessKey": "memora-tests", "secretKey": "memora-tests-secret"}]}]}
JSON

read -r -a port < <(node -e '
  const servers = Array.from({ length: 8 }, () => net.createServer().listen(0, "127.0.0.1"));
  Promise.all(servers.map((server) => events.once(server, "listening"))).then(() => {
    console.log(servers.map((server) => server.address().port).join(" "));
    process.exit();
  });')
"$weed" server -dir="$data" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -master.port="${port[0]}" -master.port.grpc="${port[1]}" -master.volumeSizeLimitMB=256 \
  -volume.port="${port[2]}" -volume.port.grpc="${port[3]}" -volume.max=100 \
  -filer -filer.port="${port[4]}" -filer.port.grpc="${port[5]}" \
  -s3 -s3.port="${port[6]}" -s3.port.grpc="${port[7]}" -s3.config="$data/s3.json" \
  -s3.ip.bind=127.0.0.1 -s3.port.iceberg=0 >"$data/log" 2>&1 &
server=$!

export MEMORA_TEST_S3=http://127.0.0.1:${port[6]}
for ((tries = 0; ; tries++)); do
  node -e 'fetch(process.env.MEMORA_TEST_S3).catch(() => process.exit(1))' && break
  if ((tries == 240)) || ! kill -0 "$server" 2>/dev/null; then
    tail "$data/log" >&2
    echo 'SeaweedFS did not start.' >&2
    exit 1
  fi
  sleep 0.5
done
"$@"
