python: plugin.py
