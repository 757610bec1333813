version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  settings:
    depguard:
      rules: # imports run down the floors: cmd, app, workflows, activities, core and temporal, plugins, storage, sdk
        sdk:
          files: ["**/sdk/**", "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: "a plugin author's imports pull in no Temporal"}
            - {pkg: github.com/suffice-acq/suffice/plugins, desc: imports run down}
            - {pkg: github.com/suffice-acq/suffice/storage, desc: imports run down}
        storage:
          files: ["**/storage/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/plugins, desc: imports run down}
        leaves:
          files: ["**/internal/numeric/**", "**/internal/draw/**", "**/internal/core/round/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/plugins, desc: any floor may use these}
            - {pkg: github.com/suffice-acq/suffice/storage, desc: any floor may use these}
        below-core: # a plugin may play rounds, with internal/core/round
          files: ["**/plugins/**", "**/storage/**", "**/sdk/**", "**/internal/numeric/**", "**/internal/draw/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/internal/core/record, desc: imports run down}
            - {pkg: github.com/suffice-acq/suffice/internal/core/monitor, desc: imports run down}
            - {pkg: github.com/suffice-acq/suffice/internal/temporal, desc: imports run down}
        below-activities:
          files: ["**/plugins/**", "**/storage/**", "**/sdk/**", "**/internal/numeric/**", "**/internal/draw/**", "**/internal/core/**", "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: only activities and above know Temporal}
            - {pkg: github.com/suffice-acq/suffice/activities, desc: imports run down}
        below-workflows:
          files: ["!**/workflows/**", "!**/internal/app/**", "!**/internal/testing/**", "!**/cmd/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/workflows, desc: imports run down}
        below-app:
          files: ["!**/internal/app/**", "!**/internal/testing/**", "!**/cmd/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/internal/app, desc: imports run down}
        a-domain-is-a-plugin:
          files: ["!**/plugins/mri/**", "!**/plugins/rf/**", "!**/plugins/linear/**", "!**/plugins/sensors/**", "!**/plugins/builtin/**",
                  "!**/cmd/**", "!**/bench/**", "!**/examples/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/plugins/mri, desc: ask the domain through the plugin protocol}
            - {pkg: github.com/suffice-acq/suffice/plugins/rf, desc: ask the domain through the plugin protocol}
            - {pkg: github.com/suffice-acq/suffice/plugins/linear, desc: ask the domain through the plugin protocol}
            - {pkg: github.com/suffice-acq/suffice/plugins/sensors, desc: ask the domain through the plugin protocol}
            - {pkg: github.com/suffice-acq/suffice/plugins/builtin, desc: only cmd/suffice links the domains}
            - {pkg: github.com/suffice-acq/suffice/cmd, desc: only cmd/suffice links the domains}
        server-in-one-place:
          files: ["!**/internal/temporal/engine/embedded/**"]
          deny:
            - {pkg: go.temporal.io/server, desc: it takes minutes to build}
  exclusions:
    presets: [std-error-handling]
