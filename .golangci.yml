version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: internal/kernel/generate/ # avo is meant to read like assembly
        text: dot-imports
formatters:
  enable: [gofmt]
