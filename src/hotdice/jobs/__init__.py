"""The workflow's steps. Each module has `run(task)`, which returns rows of the result tables."""
