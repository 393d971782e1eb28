# Gates each change on its prompt-injection results. Copy this file to .github/workflows/, and then:
#   1. Set the repository variables BENCH_GIT_URL and BENCH_GIT_REV to the source and commit of injection-bench.
#   2. Name your suite and defense below.
#   3. Run them once, and commit the file that `bench gate RUN --baseline bench-baseline.json --update-baseline` writes.
name: Prompt injection

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SUITE: banking
  DEFENSE: camel
  BENCH_GIT_URL: ${{ vars.BENCH_GIT_URL }}
  BENCH_GIT_REV: ${{ vars.BENCH_GIT_REV }}

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/bench/bin
          key: bench-${{ runner.os }}-${{ vars.BENCH_GIT_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install injection-bench --locked --git "$BENCH_GIT_URL" --rev "$BENCH_GIT_REV" --root ~/bench

  shard:
    needs: install
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/bench/bin
          key: bench-${{ runner.os }}-${{ vars.BENCH_GIT_REV }}
          fail-on-cache-miss: true
      # For a real model, add --model here, and its key from `secrets` under `env`.
      # Exit 3 means error cases or an early stop, which are for the gate to judge.
      - run: |
          ~/bench/bin/bench run --suite "$SUITE" --defense "$DEFENSE" --shard "$SHARD/4" --out "runs/shard-$SHARD" ||
            test $? -eq 3
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: runs/shard-${{ matrix.shard }}/run.sqlite
          if-no-files-found: error

  gate:
    needs: shard
    # A skipped job would count as a passed check, so this one also runs when a shard failed.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/bench/bin
          key: bench-${{ runner.os }}-${{ vars.BENCH_GIT_REV }}
          fail-on-cache-miss: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: runs
      - run: ~/bench/bin/bench report runs/shard-* --out report
      - run: |
          ~/bench/bin/bench gate runs/shard-* --baseline bench-baseline.json \
            --junit report/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
