- id: cronograph-lint
  name: cronograph lint
  description: Rejects workflows that cannot be drawn, and broken schedules, settings and tests.
  entry: cronograph lint
  args: [--strict]
  language: python
  # pre-commit adds these to `pip install .`, which then installs only what lint needs.
  additional_dependencies: [--no-deps, --no-compile, --requirement=lint-requirements.txt]
  # Deleting a skill breaks a workflow that the commit does not touch, and pre-commit passes no deleted file.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
