- repo: local
  hooks:
    - id: cronograph-lint
      name: cronograph lint
      entry: <<entry>>
      args: [--strict]
      language: system # the cronograph that is on your PATH
      always_run: true # deleting a skill breaks a workflow, and a deletion matches no pattern
      pass_filenames: false
