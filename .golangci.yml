version: "2"

run:
  build-tags: [mage]

linters:
  default: standard
  enable: [errorlint, nolintlint, revive, unconvert, wastedassign]
  settings:
    errcheck:
      exclude-functions: [os.RemoveAll, os.Remove]
    govet:
      # Addresses in C, the JVM and CPython travel as integers; Go's collector owns none of them.
      disable: [unsafeptr]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
    staticcheck:
      # ST1005 wants errors in lower case, but many start with Java, Python or a message that jpy fixes.
      checks: [all, -ST1003, -ST1005, -QF1008]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/gojpy/gojpy]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
