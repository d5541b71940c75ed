#!/bin/bash
# The Action's one step: starts the verifier's container, and hands the runner what it wrote.
# It runs none of the checkout's code, and puts no secret in an argument.
set -euo pipefail

work=$(mktemp -d "${RUNNER_TEMP:-/tmp}/agent-verifier.XXXXXX")
results=$work/results
mkdir "$results"
touch "$results/output" "$results/summary"

finish() {
  local code=$?
  # Without a status the container did not start, or was killed.
  if ! grep -q '^status=' "$results/output"; then
    echo '::error title=agent-verifier::The container gave no verdict. The Action needs a Linux runner with Docker.'
    echo 'status=ERROR' >>"$results/output"
    echo '## ⚠️ agent-verifier: could not verify' >>"$results/summary"
    code=4
  fi
  local trial=${INPUT_REPORT_ONLY:-}
  [[ ${trial,,} != true ]] || code=0
  cat "$results/output" >>"$GITHUB_OUTPUT"
  cat "$results/summary" >>"$GITHUB_STEP_SUMMARY"
  exit "$code"
}
trap finish EXIT

args=(--rm --user 0:0 --security-opt no-new-privileges)
mount() { args+=(--volume "$1:$2"); }
absolute() { (cd "$GITHUB_WORKSPACE" && mkdir -p "${1/#\~/$HOME}" && realpath "${1/#\~/$HOME}"); }

image=${VERIFIER_IMAGE:-$(docker build --quiet "$GITHUB_ACTION_PATH")}
if [[ -n ${INPUT_IMAGE:-} ]]; then
  container=$(docker create "$image")
  docker cp "$container:/usr/local/bin/agent-verify" "$work/agent-verify"
  docker rm "$container" >/dev/null
  mount "$work/agent-verify" /usr/local/bin/agent-verify:ro
  args+=(--entrypoint /usr/local/bin/agent-verify)
  image=$INPUT_IMAGE
fi
[[ -z ${INPUT_NETWORK:-} ]] || args+=(--network "$INPUT_NETWORK")

# The verifier refuses what is no name. A name alone makes Docker take the value from its own environment.
read -rd '' -a names < <(tr ',' ' ' <<<"${INPUT_ENV:-}") || true
for name in "${names[@]}" CI GITHUB_{ACTIONS,EVENT_NAME,SHA,REPOSITORY,SERVER_URL,API_URL} {HTTP,HTTPS,NO}_PROXY {http,https,no}_proxy \
  INPUT_{PROFILE,BASE,TOKEN,GATE,ENV,CARRY,WORKING_DIRECTORY,REPORT_ONLY,PLAN}; do
  [[ ! $name =~ ^[A-Za-z_][A-Za-z0-9_]*$ ]] || args+=(--env "$name")
done

mount "$GITHUB_WORKSPACE" /checkout/repo:ro
mount "$GITHUB_EVENT_PATH" /checkout/event.json:ro
mount "$results" /results
args+=(--env GITHUB_WORKSPACE=/checkout/repo --env GITHUB_EVENT_PATH=/checkout/event.json --env "AGENT_VERIFY_HOST_RESULTS=$results"
  --env GITHUB_OUTPUT=/results/output --env GITHUB_STEP_SUMMARY=/results/summary)
if [[ -n ${INPUT_MERGE:-} ]]; then
  reports=$(absolute "$INPUT_MERGE")
  mount "$reports" /checkout/reports:ro
  args+=(--env INPUT_MERGE=/checkout/reports)
fi
if [[ -n ${INPUT_CACHE:-} ]]; then
  cache=$(umask 022 && absolute "$INPUT_CACHE/gates")
  mount "$cache" /cache
  args+=(--env INPUT_CACHE=/cache)
fi
# The runner's own authorities, which may sign an Enterprise Server or a registry.
for bundle in "${SSL_CERT_FILE:-}" /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt; do
  if [[ -f $bundle ]]; then
    mount "$bundle" /runner-ca.crt:ro
    args+=(--env={SSL_CERT_FILE,GIT_SSL_CAINFO,NODE_EXTRA_CA_CERTS}"=/runner-ca.crt")
    break
  fi
done

# A cancelled job signals this script alone. Docker passes the signal on.
docker run "${args[@]}" -- "$image" &
trap 'kill -TERM $! && wait $!' INT TERM
wait $!
