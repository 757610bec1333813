{{if eq .Language "go" -}}
go: .  # the main package
{{- else -}}
python: plugin.py
{{if .Interpreter}}interpreter: {{printf "%q" .Interpreter}}  # used as it is; without this line requirements.txt goes into a new environment
{{- else}}# interpreter: /path/to/python  # use this Python as it is, instead of installing requirements.txt into a new environment
{{- end}}
# processes: 2  # how many copies may work at once
{{- end}}
ignore: [protocol.yaml, testdata]  # all else in this folder, weights included, becomes part of the plugin
