"""Benchmarks: `python -m benchmarks [GROUP...] [--quick]`.

Each module whose name does not start with `_` is a group. Its docstring's first line is the title,
and its `run(bench)` measures and prints rows through a `benchmarks._harness.Bench`.
"""
