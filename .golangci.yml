version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  settings:
    depguard:
      rules:
        sdk-stands-alone:
          files: ["**/sdk/**", "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: "a plugin author's imports pull in no Temporal"}
            - {pkg: github.com/suffice-acq/suffice/plugins, desc: imports run one way}
            - {pkg: github.com/suffice-acq/suffice/storage, desc: imports run one way}
            - {pkg: github.com/suffice-acq/suffice/activities, desc: imports run one way}
            - {pkg: github.com/suffice-acq/suffice/workflows, desc: imports run one way}
        below-activities:
          files: ["**/plugins/**", "**/storage/**", "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: only activities and above know Temporal}
            - {pkg: github.com/suffice-acq/suffice/activities, desc: imports run one way}
            - {pkg: github.com/suffice-acq/suffice/workflows, desc: imports run one way}
        activities-below-workflows:
          files: ["**/activities/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/workflows, desc: imports run one way}
        no-field-in-the-procedure:
          files: ["**/workflows/**", "**/activities/**", "!$test"]
          deny:
            - {pkg: github.com/suffice-acq/suffice/plugins/mri, desc: the procedure knows no field}
            - {pkg: github.com/suffice-acq/suffice/plugins/rf, desc: the procedure knows no field}
            - {pkg: github.com/suffice-acq/suffice/plugins/linear, desc: the procedure knows no field}
            - {pkg: github.com/suffice-acq/suffice/plugins/builtin, desc: the procedure knows no field}
        server-in-one-place:
          files: ["!**/internal/temporal/engine/embedded/**"]
          deny:
            - {pkg: go.temporal.io/server, desc: it takes minutes to build}
  exclusions:
    presets: [std-error-handling]
