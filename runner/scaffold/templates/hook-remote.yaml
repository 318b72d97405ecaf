- repo: <<url>>
  rev: <<rev>>
  hooks:
    - id: cronograph-lint
