#!/usr/bin/env bash
# Runs `bench run` as a Slurm array, one shard a task, and then reports on all shards together.
# Use: scripts/slurm-shards.sh SHARDS FOLDER --suite all --defense camel ...
# FOLDER must be on a file system that the nodes share. Running this again resumes every unfinished shard.
# Slurm's own options come from its SBATCH_* variables. Each shard paces itself, so divide --rpm by SHARDS.
set -euo pipefail

if [ -n "${SLURM_ARRAY_TASK_ID:-}" ] && [ "$1" = --as-task ]; then
    bench=$2 shards=$3 folder=$4
    shift 4
    exec "$bench" run "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/shard-$SLURM_ARRAY_TASK_ID"
fi

shards=$1 folder=$2
shift 2
bench="$(command -v "${BENCH_EXE:-bench}")"
mkdir -p "$folder"
status=0
sbatch --wait --job-name bench --array "1-$shards" --output "$folder/shard-%a.log" \
    "$0" --as-task "$bench" "$shards" "$folder" "$@" >&2 || status=$?
runs=()
for shard in $(seq "$shards"); do
    runs+=("$folder/shard-$shard")
done
"$bench" report "${runs[@]}"
exit "$status"
