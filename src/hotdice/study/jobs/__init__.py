"""The workflow's jobs. Each is a function from a `Task` to rows of the result tables.

`study/kinds.py` declares them, and `runner.py` runs one and writes its files.
"""
