"""Drives the suffice program from a script or a notebook.

A `Problem` is the user's functions. `plugins` dresses them as plugins, and `versions` gives each a version that changes with
its code and data. `sidecar` starts the program as a child, `host` lets it call the functions, and `protocol` asks it over
HTTP to calibrate, evaluate and run. Every statistic is the program's.

Added plugins carry this package too, so pandas, matplotlib, tqdm and cloudpickle are imported only where they are used.
"""
