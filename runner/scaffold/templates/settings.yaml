# yaml-language-server: $schema=schemas/settings.json
timezone: <<timezone>> # of every schedule that names none
models:
  default: local # free, with no key. A hosted one is written like anthropic:claude-haiku-4-5, with its key in .env.
