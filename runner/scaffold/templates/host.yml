# Runs the schedules with no server. After a change to their times or secrets,
# `cronograph init --host github` prints the lines that this file lacks.
name: <<name>>

on:
  schedule: # in UTC: soon after each slot, in summer and winter time, and again an hour later
    <<crons>>
  workflow_dispatch:
    inputs:
      approve:
        description: The id of a waiting run to approve
      reject:
        description: The id of a waiting run to reject
      accept_loss:
        description: Go on although state was lost. Old stories may be sent again.
        type: boolean
        default: false

permissions: {}

concurrency: # a job waits for the one before it
  group: <<name>>
  cancel-in-progress: false

jobs:
  run:
    name: Run what is due
    # Another branch would save a state of its own, and both would send.
    if: github.event_name == 'schedule' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    env:
      ROOT: <<root>> # the folder that holds cronograph.yaml
      CRONOGRAPH_ENV: ${{ vars.CRONOGRAPH_ENV }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          ref: ${{ github.ref }} # its newest commit, also when an old job is run again
          fetch-depth: 0 # a `git` source reads the history
          persist-credentials: false

      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"

      - id: install
        name: Install Cronograph and the repo's dependencies
        timeout-minutes: 10
        env:
          CRONOGRAPH_SOURCE: <<source>> # where git can fetch Cronograph, as https://HOST/OWNER/NAME@COMMIT
        run: |
          if [[ ! $CRONOGRAPH_SOURCE =~ ^https?://[^/]+/.+@[^@]+$ ]]; then
            echo "::error::Fill in CRONOGRAPH_SOURCE in .github/workflows/<<name>>.yml, as https://HOST/OWNER/NAME@COMMIT"
            exit 1
          fi
          cd "$RUNNER_TEMP"
          echo "CRONOGRAPH_HOME=$PWD/state" >> "$GITHUB_ENV"
          git init --quiet source
          git -C source fetch --quiet --depth=1 -- "${CRONOGRAPH_SOURCE%@*}" "${CRONOGRAPH_SOURCE##*@}"
          git -C source checkout --quiet FETCH_HEAD
          python -I -m venv venv
          venv/bin/python -I -m pip install --quiet --disable-pip-version-check --no-compile \
            --constraint source/constraints.txt "./source[local,mcp,postgres]" cryptography
          # If this fails, the daemon keeps its last good commit, and says what it cannot run.
          cd - > /dev/null
          "$RUNNER_TEMP/venv/bin/python" -I "$RUNNER_TEMP/source/scripts/action/install_dependencies.py" "$ROOT" \
            || echo "::error::The dependencies in cronograph.yaml could not be installed."

      - id: found
        name: Find the newest state
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/ledger.sealed
          key: <<name>>:${{ github.run_id }}:${{ github.run_attempt }}
          restore-keys: "<<name>>:"

      - id: open
        name: Open the state
        env:
          FOUND: ${{ steps.found.outputs.cache-matched-key }}
          KEY: <<name>>:${{ github.run_id }}:${{ github.run_attempt }}:begun
          ACCEPT_LOSS: ${{ inputs.accept_loss }}
          CRONOGRAPH_STATE_KEY: ${{ secrets.CRONOGRAPH_STATE_KEY }}
          CRONOGRAPH_DATABASE_URL: ${{ secrets.CRONOGRAPH_DATABASE_URL }} # if it is set, the cache is not used
        run: |
          "$RUNNER_TEMP/venv/bin/python" "$RUNNER_TEMP/source/scripts/action/carry_state.py" open

      # If this job saves nothing more, the next one finds this mark, and stops rather than send things twice.
      - name: Mark the state as in use
        if: steps.open.outputs.key != ''
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/ledger.sealed
          key: ${{ steps.open.outputs.key }}

      - id: marked
        name: Check the mark # since a save that fails is only a warning
        if: steps.open.outputs.key != ''
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/ledger.sealed
          key: ${{ steps.open.outputs.key }}
          lookup-only: true
          fail-on-cache-miss: true

      - id: run
        name: Run what is due
        timeout-minutes: 55
        env:
          APPROVE: ${{ inputs.approve }}
          REJECT: ${{ inputs.reject }}
          CRONOGRAPH_DATABASE_URL: ${{ secrets.CRONOGRAPH_DATABASE_URL }}<<secrets>>
        # An answer stays out of the log, which others may read. 3 means that the run waits again.
        run: |
          cronograph=("$RUNNER_TEMP/venv/bin/cronograph" -C "$ROOT")
          if [ -n "$APPROVE" ]; then "${cronograph[@]}" approve --json -- "$APPROVE" > /dev/null || [ $? = 3 ]; fi
          if [ -n "$REJECT" ]; then "${cronograph[@]}" reject --json -- "$REJECT" > /dev/null || [ $? = 3 ]; fi
          exec "${cronograph[@]}" daemon --once --drain 5s

      - id: seal
        name: Seal the state
        if: always() && steps.open.outputs.key != ''
        env:
          KEY: <<name>>:${{ github.run_id }}:${{ github.run_attempt }}:ended
          CRONOGRAPH_STATE_KEY: ${{ secrets.CRONOGRAPH_STATE_KEY }}
        run: |
          "$RUNNER_TEMP/venv/bin/python" "$RUNNER_TEMP/source/scripts/action/carry_state.py" seal

      - name: Save the state
        if: always() && steps.seal.outputs.key != ''
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/ledger.sealed
          key: ${{ steps.seal.outputs.key }}

      - id: saved
        name: Check that it was saved
        if: always() && steps.seal.outputs.key != ''
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/ledger.sealed
          key: ${{ steps.seal.outputs.key }}
          lookup-only: true
          fail-on-cache-miss: true
