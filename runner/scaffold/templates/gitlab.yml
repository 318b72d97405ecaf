<<name>>:
  stage: test
  image: python:3.13
  needs: []
  interruptible: true
  timeout: 15 minutes
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # GitLab compares a merge request's findings with these
  variables:
    CRONOGRAPH_SOURCE: <<source>> # where git can fetch Cronograph, as https://HOST/OWNER/NAME@COMMIT
    ROOT: <<root>> # the folder that holds cronograph.yaml
    GIT_DEPTH: "0" # the plan needs the commit where the branch began
  before_script: []
  script:
    - |
      if [[ ! $CRONOGRAPH_SOURCE =~ ^https?://[^/]+/.+@[^@]+$ ]]; then
        echo "Fill in CRONOGRAPH_SOURCE in this job, as https://HOST/OWNER/NAME@COMMIT"
        exit 1
      fi
      work=$(mktemp -d)
      git init --quiet "$work/source"
      git -C "$work/source" fetch --quiet --depth=1 -- "${CRONOGRAPH_SOURCE%@*}" "${CRONOGRAPH_SOURCE##*@}"
      git -C "$work/source" checkout --quiet FETCH_HEAD
    # Lint and the plan need only a few packages. Install those of your plugins here too.
    - |
      python -I -m venv "$work"
      install=("$work/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-compile)
      "${install[@]}" --no-deps --requirement "$work/source/lint-requirements.txt" "$work/source"
    # A check that fails does not stop the later ones, and still fails the job.
    - |
      failed=0
      mkdir -p .cronograph/reports
      "$work/bin/cronograph" -C "$ROOT" lint --strict || failed=1
      "$work/bin/cronograph" -C "$ROOT" lint --format gitlab > .cronograph/reports/code-quality.json || failed=1
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      if [ -n "$base" ]; then
        "$work/bin/cronograph" -C "$ROOT" plan --base "$base" --format markdown > .cronograph/reports/plan.md || failed=1
        cat .cronograph/reports/plan.md
      fi
    # The tests come last because they install the merge request's `dependencies` and run its Python.
    - |
      "${install[@]}" --constraint "$work/source/constraints.txt" "$work/source"
      "$work/bin/python" -I "$work/source/scripts/action/install_dependencies.py" "$ROOT" || failed=1
    - |
      "$work/bin/cronograph" -C "$ROOT" test --junit "$PWD/.cronograph/reports/junit.xml" || failed=1
      exit "$failed"
  artifacts:
    when: always
    expose_as: Cronograph plan
    paths: [.cronograph/reports/plan.md]
    reports:
      codequality: .cronograph/reports/code-quality.json
      junit: .cronograph/reports/junit.xml
