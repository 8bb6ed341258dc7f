version: "2"

run:
  build-tags: [mage]

linters:
  default: standard
  enable: [depguard, errorlint, nolintlint, revive, unconvert, wastedassign]
  settings:
    depguard: # the import directions of docs/architecture.md
      rules:
        bottom:
          list-mode: strict
          files: ["**/internal/abi/**", "**/internal/platform/**", "!$test"]
          allow: [$gostd, C, github.com/gojpy/gojpy/internal/platform/supported]
        pure:
          list-mode: strict
          files: ["**/internal/cleanup/**", "**/internal/cycles/**", "**/internal/leaks/**", "**/internal/settings/**", "**/internal/stats/**", "**/internal/interop/rules/**", "!$test"]
          allow: [$gostd, github.com/gojpy/gojpy/internal/abi, github.com/gojpy/gojpy/internal/cleanup/strategy, github.com/gojpy/gojpy/internal/cycles, github.com/gojpy/gojpy/internal/settings, github.com/gojpy/gojpy/internal/stats]
        java:
          list-mode: strict
          files: ["**/internal/java/**", "**/jvm/**", "!$test"]
          allow: [$gostd, C, github.com/gojpy/gojpy/internal/abi, github.com/gojpy/gojpy/internal/platform, github.com/gojpy/gojpy/internal/java]
        python:
          list-mode: strict
          files: ["**/internal/python/**", "**/py/**", "!$test"]
          allow: [$gostd, C, github.com/gojpy/gojpy/internal/abi, github.com/gojpy/gojpy/internal/platform, github.com/gojpy/gojpy/internal/python, github.com/gojpy/gojpy/internal/cleanup, github.com/gojpy/gojpy/internal/settings, github.com/gojpy/gojpy/internal/stats]
        interop:
          list-mode: strict
          files: ["**/internal/interop/**", "!$test"]
          allow: [$gostd, C, github.com/gojpy/gojpy/internal/abi, github.com/gojpy/gojpy/internal/platform, github.com/gojpy/gojpy/internal/interop, github.com/gojpy/gojpy/internal/java/jni, github.com/gojpy/gojpy/internal/python/cpy]
        shipped:
          files: ["**/bridge/**", "**/cmd/**", "**/internal/**", "!**/internal/dev/**", "!$test"]
          deny: [{pkg: github.com/gojpy/gojpy/internal/dev, desc: only mage and tests use it}]
        library:
          list-mode: strict
          files: ["**/bridge/**", "!**/bridge/command/**", "**/internal/host/**", "!$test"]
          allow: [$gostd, C, github.com/gojpy/gojpy/]
          deny: [{pkg: github.com/gojpy/gojpy/internal/cli, desc: the command lies above}]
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
