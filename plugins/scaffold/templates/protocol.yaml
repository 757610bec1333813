# A protocol that uses {{.Name}}, for the cases in testdata.
name: "{{.Name}}"
instrument: {use: {{.For "instrument" "linear-replay"}}}
sampler: {use: {{.For "sampler" "linear"}}, samples: 64}
{{if eq .Kind "estimator"}}estimator: {use: "{{.Name}}"}
{{end}}policy: {use: {{.For "policy" "variance"}}}
rounds: [3, 4, 6, 8, 12]  # measurements taken by the end of each round
targets: [{{if eq .Kind "metric"}}{{.Name}}{{else}}rmse{{end}} <= 0.5]
alpha: 0.1
