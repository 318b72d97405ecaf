# yaml-language-server: $schema=schemas/settings.json
timezone: UTC # of every schedule that names none
models:
  default: local # free, with no key. docs/guides/models.md shows hosted ones.
