name: Pull request

on: pull_request

permissions: {}

concurrency: # so that an older run cannot write the comment last
  group: ${{ github.workflow_ref }}
  cancel-in-progress: true

jobs:
  review:
    name: Lint, plan and test the workflows
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # for the comment. A fork's pull request gets only read, and no comment.
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] the action under review is the one checked out
