python: plugin.py
processes: 2
ignore: [protocol.yaml]
