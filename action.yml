name: Cronograph
description: Lints and tests a repo's workflows, and shows what a pull request changes and the most that it can cost.

inputs:
  root:
    description: The folder that holds cronograph.yaml or workflows/, from the top of the checkout.
    default: .
  strict:
    description: Whether lint fails on warnings too.
    default: "true"
  comment:
    description: Whether to keep the plan in a comment on the pull request.
    default: "true"
  requirements:
    description: A pip requirements file, from the top of the checkout, for what `dependencies` does not list.
    default: ""
  plugins:
    description: The packages of the plugins that cronograph.yaml names, one pip requirement on each line.
    default: ""
  token:
    description: Fetches the base commit and writes the comment.
    default: ${{ github.token }}
  replay:
    description: How many past runs of each changed schedule to replay, at a cost. It is always off for a fork.
    default: "0"
  max-cost:
    description: The most that the replay may spend, in dollars.
    default: "1"
  daemon-url:
    description: The address of the daemon that has the past runs.
    default: ""
  daemon-token:
    description: A token of that daemon. The role `read` is enough.
    default: ""

outputs:
  junit:
    description: The path of the tests' JUnit XML.
    value: ${{ steps.test.outputs.junit }}

# A step that fails does not stop the later ones, and still fails the job.
# The tests come last because they install and run the pull request's Python, which could change what a later step does.
# A replay runs it sooner, so it is only for a branch of this repository.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install what lint and plan need
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ROOT: ${{ inputs.root }}
        STRICT: ${{ inputs.strict }}
        COMMENT: ${{ inputs.comment }}
        PLUGINS: ${{ inputs.plugins }}
        REPLAY: ${{ inputs.replay }}
        MAX_COST: ${{ inputs.max-cost }}
      # -I keeps a venv.py or pip.py in the pull request from being imported.
      run: |
        "$PYTHON" -I "$GITHUB_ACTION_PATH/scripts/action/check_usage.py"
        work=$(mktemp -d "$RUNNER_TEMP/cronograph.XXXXXX")
        "$PYTHON" -I -m venv "$work"
        install=("$work/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-compile)
        "${install[@]}" --no-deps --requirement "$GITHUB_ACTION_PATH/lint-requirements.txt" "$GITHUB_ACTION_PATH"
        if [ -n "$PLUGINS" ]; then
          printf '%s\n' "$PLUGINS" > "$work/plugins.txt"
          "${install[@]}" --constraint "$GITHUB_ACTION_PATH/constraints.txt" --requirement "$work/plugins.txt"
        fi
        echo "work=$work" >> "$GITHUB_OUTPUT"

    - id: lint
      name: Lint
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        STRICT: ${{ inputs.strict }}
      run: |
        options=(--format github)
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        "$WORK/bin/cronograph" -C "$ROOT" lint "${options[@]}"

    - id: base
      name: Fetch the base
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        TOKEN: ${{ inputs.token }}
      # -E keeps a runner.py on the job's PYTHONPATH from being imported.
      run: |
        "$WORK/bin/python" -E "$GITHUB_ACTION_PATH/scripts/action/fetch_base.py"

    - id: replay-runtime
      name: Install what the replay needs
      if: ${{ !cancelled() && steps.install.outcome == 'success' && steps.install.outputs.replay == 'true' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        REQUIREMENTS: ${{ inputs.requirements }}
      run: |
        install=("$WORK/bin/python" -I -m pip install --quiet --disable-pip-version-check)
        "${install[@]}" --no-compile --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        if [ -n "$REQUIREMENTS" ]; then "${install[@]}" --requirement "$REQUIREMENTS"; fi
        "$WORK/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action/install_dependencies.py" "$ROOT"

    - id: plan
      name: Plan
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        BASE: ${{ steps.base.outputs.commit }}
        BASE_OUTCOME: ${{ steps.base.outcome }}
        REPLAY_OUTCOME: ${{ steps.replay-runtime.outcome }}
        REPLAY: ${{ inputs.replay }}
        MAX_COST: ${{ inputs.max-cost }}
        DAEMON_URL: ${{ inputs.daemon-url }}
        DAEMON_TOKEN: ${{ inputs.daemon-token }}
      run: |
        "$WORK/bin/python" "$GITHUB_ACTION_PATH/scripts/action/write_plan.py"

    - id: comment
      name: Comment
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.comment == 'true' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        TOKEN: ${{ inputs.token }}
        UNCHANGED: ${{ steps.plan.outputs.unchanged }}
      run: |
        "$WORK/bin/python" "$GITHUB_ACTION_PATH/scripts/action/keep_comment.py"

    - id: runtime
      name: Install what the tests need
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
      run: |
        "$WORK/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: test
      name: Test
      if: ${{ !cancelled() && steps.runtime.outcome == 'success' }}
      shell: bash
      env:
        WORK: ${{ steps.install.outputs.work }}
        ROOT: ${{ inputs.root }}
        REQUIREMENTS: ${{ inputs.requirements }}
      run: |
        if [ -n "$REQUIREMENTS" ]; then
          "$WORK/bin/python" -I -m pip install --quiet --disable-pip-version-check --requirement "$REQUIREMENTS"
        fi
        "$WORK/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action/install_dependencies.py" "$ROOT"
        echo "junit=$WORK/junit.xml" >> "$GITHUB_OUTPUT"
        "$WORK/bin/cronograph" -C "$ROOT" test --junit "$WORK/junit.xml"
