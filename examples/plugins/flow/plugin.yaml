python: plugin.py
ignore: [protocol.yaml]
