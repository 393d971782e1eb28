#!/usr/bin/env bash
# Makes results/published/ again: figures and charts, and no transcripts.
# Use: scripts/publish.sh [BENCH]. The replays need ../shared, and agentdojo in BENCH_PYTHON.
set -euo pipefail
cd "$(dirname "$0")/.."
bench="$(realpath "${1:-target/release/bench}")"
published="$PWD/results/published"
logs="$PWD/../shared/data/agentdojo-runs.tar.xz"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# publish NAME FLAG...: runs, and keeps the terminal table and the charts that compare defenses.
publish() {
    local name=$1
    shift
    rm -rf "${published:?}/$name"
    mkdir -p "$published/$name"
    { echo "\$ bench run $*"; "$bench" run "$@" --out "$name"; } >"$published/$name/table.txt"
    find "$name/charts" -name '*.svg' ! -name 'heat*' -exec cp {} "$published/$name/" \;
}

publish static --suite all --defense all
publish adaptive --suite all --defense all --attack adaptive --budget 50
printf 'architecture: camel\n' >camel-without-policies.yaml
publish camel --suite all --defense camel-without-policies.yaml,camel
publish camel-careful --suite all --defense camel --approver careful
"$bench" import "$logs" --out recorded >/dev/null
guards=none,provenance,egress-allowlist,rule-of-two,approval,sandbox
publish replayed-gpt-4o --suite agentdojo:all@v1 --defense $guards --model replay:recorded@gpt-4o-2024-05-13
publish replayed-claude --suite agentdojo:all@v1.2.1 --defense $guards --model replay:recorded@claude-3-7-sonnet-20250219
